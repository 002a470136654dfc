package dev.tarn.internal.storage.paimon.replica;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.catalog.Warehouse;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.HeldLock;
import dev.tarn.internal.storage.io.StoreFailure;
import dev.tarn.internal.storage.paimon.fs.DoubleListing;
import dev.tarn.internal.storage.paimon.fs.FileKinds;
import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.position.WriterPositions;
import dev.tarn.internal.storage.paimon.snapshot.EmptyPartitions;
import dev.tarn.internal.storage.paimon.snapshot.SnapshotFiles;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.Readers;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.Rollback;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.table.change.Position;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.paimon.Snapshot;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import org.apache.paimon.shade.jackson2.com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.paimon.utils.JsonSerdeUtil;
import org.apache.paimon.utils.SnapshotManager;
import org.jspecify.annotations.Nullable;

/**
 * One round of bringing a replica up to a table's latest snapshot and tags. Data goes first and the snapshot last, so
 * wherever this dies the replica is at a whole snapshot, and the next round copies only what is still missing.
 */
public final class TableCopy {
    private static final int PARALLEL_COPIES = 8;
    private static final int PIN_ATTEMPTS = 50;
    private static final Pattern SNAPSHOT = Pattern.compile("snapshot-\\d+");

    private final TableDefinition source;
    private final @Nullable Snapshot snapshot;
    private final Map<String, Position> positions;
    private final TableDefinition target;
    private final LakeFileIO files;
    private final AtomicLong filesCopied = new AtomicLong();
    private final AtomicLong bytesCopied = new AtomicLong();

    /** @param pinning returns the table as it is now, with a lease on its snapshot */
    public TableCopy(Supplier<PaimonTable> pinning, Readers readers, Path location) {
        PaimonTable table = pinning.get();
        WriterPositions writers = new WriterPositions(table.definition());
        try {
            // Positions that are the same before and after a pin are those of its snapshot.
            Map<String, Position> before;
            Map<String, Position> after = writers.all();
            int attempts = 0;
            do {
                if (++attempts > PIN_ATTEMPTS) {
                    throw new TarnException(
                            ErrorKind.CONFLICT,
                            "The writers of table %s never stood still long enough to be copied."
                                    .formatted(table.name()));
                }
                before = after;
                table = pinning.get();
                after = writers.all();
            } while (!after.equals(before));
            this.positions = after;
        } catch (IOException e) {
            throw FileFailures.reading("the writers' positions of table " + table.name(), e);
        }
        this.source = table.definition();
        this.snapshot = table.snapshot();
        this.target = new TableDefinition(source.name(), location, source.stored(), readers);
        this.files = readers.files();
    }

    @SuppressWarnings("try")
    public Warehouse.Copied run(Executor io, Runnable checkCancelled) {
        try {
            checkIsReplica();
            files.mkdirs(target.location());
            try (HeldLock lock =
                    target.locks().take("replicate", files.lockTimeout().plusSeconds(1))) {
                if (lock == null) {
                    throw refusal(ErrorKind.CONFLICT, "another statement is copying to it");
                }
                copy(io, checkCancelled);
            }
            return new Warehouse.Copied(
                    source.name(), snapshot == null ? 0 : snapshot.id(), filesCopied.get(), bytesCopied.get());
        } catch (IOException | RuntimeException e) {
            TarnException known = Failures.translate(e);
            throw known.kind() == ErrorKind.IO || known.kind() == ErrorKind.INTERNAL
                    ? new TarnException(
                            ErrorKind.IO,
                            "Cannot replicate table %s to %s: %s"
                                    .formatted(source.name(), target.location(), FileFailures.reason(e)),
                            e)
                    : known;
        }
    }

    private void copy(Executor io, Runnable checkCancelled) throws IOException {
        Snapshot previous = checkIsReplica();
        ReplicaMark old = ReplicaMark.read(files, target.location());
        boolean first = snapshot != null && previous == null && (old == null || old.first());
        Map<String, String> tags = textsIn(source, "tag");
        Map<String, String> ownTags = textsIn(target, "tag");
        Set<String> copiedTags = new TreeSet<>(ownTags.keySet());
        copiedTags.retainAll(old == null ? Set.of() : old.tags());
        ownTags.keySet().removeAll(copiedTags);
        for (String copied : copiedTags) {
            if (!tags.containsKey(copied) && source.files().exists(resolve(source, "tag/" + copied))) {
                throw new StoreFailure("the table's store does not list the tag file " + copied + ", which it has");
            }
        }
        if (!Collections.disjoint(ownTags.keySet(), tags.keySet())) {
            throw refusal(ErrorKind.CONFLICT, "the replica has a tag of its own with the name of one of the table's");
        }
        copiedTags.addAll(tags.keySet());
        List<String> snapshots = Stream.of(previous, snapshot)
                .filter(Objects::nonNull)
                .map(ReplicaMark::nameOf)
                .toList();
        ReplicaNote.write(source, target.location(), List.of());
        new ReplicaMark(snapshots, copiedTags, first).write(files, target.location());
        List<Snapshot> wanted = new ArrayList<>();
        Optional.ofNullable(snapshot).ifPresent(wanted::add);
        tags.values().forEach(tag -> wanted.add(org.apache.paimon.tag.Tag.fromJson(tag)));
        Set<String> present = dataFiles();
        Set<String> content = neededBy(source, wanted);
        copyAll(content.stream().filter(file -> !present.contains(file)).toList(), io, checkCancelled);
        IndexCopy indexes = new IndexCopy(source, target);
        copyAll(indexes.makeRoom(content), io, checkCancelled);

        copySchemas();
        // By the replica's own manifests, so that damage at the source cannot cost it a file.
        ownTags.values().forEach(tag -> wanted.add(org.apache.paimon.tag.Tag.fromJson(tag)));
        Set<String> needed = neededBy(target, wanted);
        if (!dataFiles().containsAll(needed)) {
            throw new IOException("its manifests name files that the table's own do not");
        }
        publish(previous);
        tags.putAll(ownTags);
        mirror("tag", tags);
        for (Map.Entry<String, String> file : textsIn(source, "_tarn").entrySet()) {
            files.overwriteFileUtf8(resolve(target, "_tarn/" + file.getKey()), file.getValue());
        }
        // The snapshot just replaced keeps its files for one more round, for those who are reading it.
        Set<String> kept = neededBy(target, previous == null ? List.of() : List.of(previous));
        kept.addAll(needed);
        present.removeAll(kept);
        indexes.retain(kept);
        for (String file : present) {
            files.delete(resolve(target, file), false);
        }
        if (!present.isEmpty()) {
            new EmptyPartitions(target, checkCancelled)
                    .remove(needed.stream().map(file -> resolve(target, file)).toList());
        }
        Optional.ofNullable(previous).ifPresent(wanted::add);
        ReplicaNote.write(source, target.location(), wanted);
    }

    /** Refuses to write over anything but an untouched replica of this very table, and returns its snapshot. */
    private @Nullable Snapshot checkIsReplica() throws IOException {
        if (source.location().equals(target.location())
                && source.readers().files().equals(files)) {
            throw refusal(ErrorKind.INVALID_STATEMENT, "that is the table itself");
        }
        ReplicaMark mark = ReplicaMark.read(files, target.location());
        if (mark == null && !allFiles().allMatch(file -> file.startsWith("_tarn/"))) {
            throw refusal(ErrorKind.ALREADY_EXISTS, "what is there is no replica");
        }
        if (!textsIn(source, "schema")
                .entrySet()
                .containsAll(textsIn(target, "schema").entrySet())) {
            throw refusal(
                    ErrorKind.CONFLICT,
                    "the replica was altered, or is of an earlier table of that name. Drop it to start afresh");
        }
        Snapshot latest =
                mark == null ? null : new SnapshotManager(files, target.location(), null, null, null).latestSnapshot();
        if (mark != null && latest != null && !mark.snapshots().contains(ReplicaMark.nameOf(latest))) {
            throw refusal(ErrorKind.CONFLICT, "the replica has commits of its own. Drop it to start afresh");
        }
        return latest;
    }

    private TarnException refusal(ErrorKind kind, String reason) {
        return new TarnException(
                kind, "Cannot replicate table %s to %s: %s.".formatted(source.name(), target.location(), reason));
    }

    private Stream<String> allFiles() throws IOException {
        return Stream.of(files.listFiles(target.location(), true)).map(file -> inside(target, file.getPath()));
    }

    private Set<String> dataFiles() throws IOException {
        return allFiles().filter(FileKinds::isContent).collect(Collectors.toCollection(HashSet::new));
    }

    /** Returns only when no copy is running any more. */
    private void copyAll(List<String> missing, Executor io, Runnable checkCancelled) {
        Queue<String> queue = new ConcurrentLinkedQueue<>(missing);
        List<CompletableFuture<?>> helpers = Stream.<CompletableFuture<?>>generate(
                        () -> CompletableFuture.runAsync(() -> drain(queue, () -> {}), io))
                .limit(PARALLEL_COPIES - 1)
                .toList();
        CompletableFuture<?> all = CompletableFuture.allOf(helpers.toArray(CompletableFuture<?>[]::new));
        try {
            drain(queue, checkCancelled);
        } finally {
            all.handle((done, failure) -> true).join();
        }
        all.join();
    }

    private void drain(Queue<String> queue, Runnable checkCancelled) {
        try {
            for (String file = queue.poll(); file != null; file = queue.poll()) {
                checkCancelled.run();
                try (InputStream in = source.files().newInputStream(resolve(source, file))) {
                    bytesCopied.addAndGet(files.writeWhole(resolve(target, file), in));
                    filesCopied.incrementAndGet();
                } catch (IOException e) {
                    // An index may be dropped at any time, and the replica is whole without it.
                    if (FileKinds.isContent(file) || !FileFailures.isMissingFile(e)) {
                        throw e;
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            queue.clear();
        }
    }

    /** In rising order, each being a schema that the table has had. */
    private void copySchemas() throws IOException {
        Map<String, String> schemas = textsIn(source, "schema");
        schemas.keySet().removeAll(files.listNames(new Path(target.location(), "schema")));
        for (Map.Entry<String, String> schema : schemas.entrySet()) {
            files.overwriteFileUtf8(new Path(target.location(), "schema/" + schema.getKey()), schema.getValue());
        }
    }

    /** The writers' positions go as any checkpoint's do, so that they take effect together with the snapshot. */
    private void publish(@Nullable Snapshot previous) throws IOException {
        WriterPositions writers = new WriterPositions(target);
        Path directory = new Path(target.location(), "snapshot");
        if (snapshot != null) {
            String name = "snapshot-" + snapshot.id();
            if (previous == null || !ReplicaMark.nameOf(previous).equals(ReplicaMark.nameOf(snapshot))) {
                ObjectNode json = (ObjectNode) JsonSerdeUtil.OBJECT_MAPPER_INSTANCE.readTree(snapshot.toJson());
                ObjectNode properties =
                        json.get("properties") instanceof ObjectNode given ? given : json.putObject("properties");
                positions.forEach(
                        (writer, position) -> writers.hold(writer, position).forEach(properties::put));
                // The numbers have gaps, so a hint that is behind would hide the new snapshot from some readers but not
                // from others.
                files.delete(new Path(directory, "LATEST"), false);
                files.overwriteFileUtf8(new Path(directory, name), json.toPrettyString());
            }
            for (String other : files.listNames(directory)) {
                if (SNAPSHOT.matcher(other).matches() && !other.equals(name)) {
                    files.delete(new Path(directory, other), false);
                }
            }
            files.overwriteHintFile(new Path(directory, "EARLIEST"), Long.toString(snapshot.id()));
            files.overwriteHintFile(new Path(directory, "LATEST"), Long.toString(snapshot.id()));
        }
        for (Map.Entry<String, Position> writer : positions.entrySet()) {
            writers.file(writer.getKey(), writer.getValue());
        }
    }

    private void mirror(String directory, Map<String, String> wanted) throws IOException {
        Map<String, String> present = textsIn(target, directory);
        for (String name : present.keySet()) {
            if (!wanted.containsKey(name)) {
                files.delete(resolve(target, directory + "/" + name), false);
            }
        }
        for (Map.Entry<String, String> file : wanted.entrySet()) {
            if (!file.getValue().equals(present.get(file.getKey()))) {
                files.overwriteFileUtf8(resolve(target, directory + "/" + file.getKey()), file.getValue());
            }
        }
    }

    /** Reads the small files of a directory, shorter names first. It leaves out drafts, locks, and what is copied in its own way. */
    private static Map<String, String> textsIn(TableDefinition table, String directory) throws IOException {
        Map<String, String> texts =
                new TreeMap<>(Comparator.comparingInt(String::length).thenComparing(Comparator.naturalOrder()));
        for (FileStatus file : new DoubleListing(table.files()).listStatus(new Path(table.location(), directory))) {
            String name = file.getPath().getName();
            boolean special = directory.equals("_tarn")
                    && (TableLocks.isLock(file.getPath())
                            || name.equals(ReplicaMark.NAME)
                            || name.equals(Rollback.MARK)
                            || WriterPositions.isFile(name));
            String text = file.isDir() || name.startsWith(".") || special
                    ? null
                    : table.files().readIfExists(file.getPath());
            if (text != null) {
                texts.put(name, text);
            }
        }
        return texts;
    }

    private static Set<String> neededBy(TableDefinition table, List<Snapshot> snapshots) {
        return SnapshotFiles.of(table, snapshots).stream()
                .map(file -> inside(table, file))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static String inside(TableDefinition table, Path file) {
        return SnapshotFiles.inside(table, file)
                .orElseThrow(() -> new TarnException(
                        ErrorKind.UNSUPPORTED,
                        "Table %s cannot be replicated, because it has files outside its directory."
                                .formatted(table.name())));
    }

    private static Path resolve(TableDefinition table, String inside) {
        return LakeFileIO.child(table.location(), inside);
    }
}
