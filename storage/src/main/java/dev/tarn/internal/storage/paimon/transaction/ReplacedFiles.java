package dev.tarn.internal.storage.paimon.transaction;

import dev.tarn.internal.storage.io.VersionedJson;
import dev.tarn.internal.storage.paimon.fs.FileKinds;
import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.table.Generation;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import org.apache.paimon.schema.TableSchema;

/**
 * Keeps account of the files of a table's replacements. No snapshot names those of the old table, or those of an attempt
 * that died, and they may lie under other partition keys, where Paimon's search for orphans does not look. So each attempt
 * lists both in {@code _tarn/replacements/<id>.json}, and builds its table in the directory of that name. Its methods block.
 */
public final class ReplacedFiles {
    private static final int VERSION = 1;
    private static final String SUFFIX = ".json";

    private final TableDefinition table;
    private final LakeFileIO files;
    private final Path directory;

    /**
     * The contents of a file, with paths inside the table.
     *
     * @param schema the number that the new table's first schema gets
     * @param replaced what is to go if the attempt takes effect
     * @param added what is to go if it does not
     */
    record Attempt(int version, String id, long schema, List<String> replaced, List<String> added) {}

    public ReplacedFiles(TableDefinition table) {
        this.table = table;
        this.files = table.files();
        this.directory = new Path(TableLocks.directoryOf(table.location()), "replacements");
    }

    /** Begins an attempt, and returns where to build its table. The caller has announced a write. */
    public Path stage(String id) throws IOException {
        write(id, List.of(), List.of());
        return new Path(directory, id);
    }

    boolean isStaged(String id) throws IOException {
        return files.exists(fileOf(id));
    }

    /** Notes what the table holds and what the attempt has built, and returns the paths of the latter. */
    public List<String> prepare(String id) throws IOException {
        Set<String> replaced = new TreeSet<>(dataIn(table.location()));
        for (FileStatus file : attempts()) {
            read(file)
                    .filter(attempt -> tookEffectAt(attempt).isPresent())
                    .ifPresent(earlier -> earlier.replaced().forEach(replaced::remove));
        }
        List<String> added = dataIn(new Path(directory, id));
        write(id, List.copyOf(replaced), added);
        return added;
    }

    /** Removes where an attempt built its table and, if it is sure to have failed, all else that it wrote. */
    public void end(String id, boolean failed) throws IOException {
        files.delete(new Path(directory, id), true);
        String json = failed ? files.readIfExists(fileOf(id)) : null;
        if (json != null) {
            Attempt attempt = parse(json);
            remove(attempt, attempt.added());
        }
    }

    /**
     * Removes the files of the attempts that died, and of the tables that were replaced before a time. For the holder of the
     * expiry lock, who has been through {@link DeletionGuard}.
     */
    public void remove(long replacedBefore) throws IOException {
        List<FileStatus> old = attempts().stream()
                .filter(file -> file.getModificationTime() < replacedBefore)
                .toList();
        long writing = old.isEmpty()
                ? 0
                : table.locks().earliestStart(TableLocks.Activity.WRITING).orElse(Long.MAX_VALUE);
        for (FileStatus file : old) {
            Optional<Attempt> attempt = read(file);
            Optional<Long> tookEffect = attempt.flatMap(this::tookEffectAt);
            if (tookEffect.filter(time -> time < replacedBefore).isPresent()) {
                remove(attempt.orElseThrow(), attempt.orElseThrow().replaced());
            } else if (attempt.isPresent() && tookEffect.isEmpty() && file.getModificationTime() < writing) {
                remove(attempt.get(), attempt.get().added());
            }
        }
    }

    /** Returns the names of the files that tables had when they were replaced. */
    public Set<String> replacedNames() throws IOException {
        Set<String> names = new HashSet<>();
        for (FileStatus file : attempts()) {
            read(file).filter(attempt -> tookEffectAt(attempt).isPresent()).stream()
                    .flatMap(attempt -> attempt.replaced().stream())
                    .forEach(path -> names.add(path.substring(path.lastIndexOf('/') + 1)));
        }
        return names;
    }

    private void remove(Attempt attempt, List<String> paths) throws IOException {
        for (String path : paths) {
            files.delete(LakeFileIO.child(table.location(), path), false);
        }
        files.delete(new Path(directory, attempt.id()), true);
        files.delete(fileOf(attempt.id()), false);
    }

    private Optional<Long> tookEffectAt(Attempt attempt) {
        try {
            return Optional.ofNullable(
                            files.readIfExists(new Path(table.location(), "schema/schema-" + attempt.schema())))
                    .map(TableSchema::fromJson)
                    .filter(schema -> Generation.of(schema).id().equals(attempt.id()))
                    .map(TableSchema::timeMillis);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private List<FileStatus> attempts() throws IOException {
        return Stream.of(files.listStatus(directory))
                .filter(file -> file.getPath().getName().endsWith(SUFFIX))
                .toList();
    }

    private List<String> dataIn(Path root) throws IOException {
        int prefix = root.toUri().getPath().length() + 1;
        return Stream.of(files.listFiles(root, true))
                .map(file -> file.getPath().toUri().getPath().substring(prefix))
                .filter(FileKinds::isContent)
                .toList();
    }

    private Optional<Attempt> read(FileStatus file) throws IOException {
        String json = files.readIfExists(file.getPath());
        return json == null ? Optional.empty() : Optional.of(parse(json));
    }

    private Attempt parse(String json) throws IOException {
        return VersionedJson.read(json, VERSION, Attempt.class, "The replacement of table " + table.name());
    }

    private void write(String id, List<String> replaced, List<String> added) throws IOException {
        files.overwriteFileUtf8(
                fileOf(id),
                VersionedJson.write(new Attempt(VERSION, id, table.stored().id() + 1, replaced, added)));
    }

    private Path fileOf(String id) {
        return new Path(directory, id + SUFFIX);
    }
}
