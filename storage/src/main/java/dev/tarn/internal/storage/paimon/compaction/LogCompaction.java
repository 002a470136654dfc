package dev.tarn.internal.storage.paimon.compaction;

import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.append.AppendSink;
import dev.tarn.internal.storage.paimon.rows.RowConverter;
import dev.tarn.internal.storage.paimon.schema.Clustering;
import dev.tarn.internal.storage.paimon.table.FileRows;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.manifest.FileSource;
import org.apache.paimon.manifest.ManifestEntry;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;

/** Compacts a log table with our own decoder and writer, on the workers, and so gives its files the clustered layout. */
final class LogCompaction {
    /** As in Paimon's own clustering, a file above level 0 is sorted. */
    private static final int CLUSTERED_LEVEL = 1;

    /** The files read are about to go, and must not push out what queries have cached. */
    private static final Set<Shortcut> CACHES =
            Set.of(Shortcut.BLOCK_CACHE, Shortcut.PAGE_CACHE, Shortcut.FOOTER_CACHE);

    private final Transaction transaction;
    private final WriteContext context;
    private final FileStoreTable paimon;
    private final List<String> sortOrder;
    private final Map<Long, List<String>> sortOrderBySchema = new HashMap<>();

    LogCompaction(Transaction transaction, WriteContext context) {
        this.transaction = transaction;
        this.context = context;
        this.paimon = transaction.open(Map.of());
        this.sortOrder = sortOrderOf(paimon.schema());
    }

    static boolean covers(TableSchema schema) {
        return AppendSink.covers(schema) && !new CoreOptions(schema.options()).deletionVectorsEnabled();
    }

    /** @param atOnce how many groups of files to merge at a time */
    List<CommitMessage> merge(Collection<List<ManifestEntry>> buckets, boolean fully, int atOnce) {
        MergeGroups groups = new MergeGroups(paimon.coreOptions(), this::lacksLayout);
        List<CommitMessage> changes = new ArrayList<>();
        Queue<Merge> running = new ArrayDeque<>();
        try (Arena memory = context.budget().newArena()) {
            for (List<ManifestEntry> bucket : buckets) {
                for (List<ManifestEntry> group : groups.of(bucket, fully)) {
                    running.add(new Merge(group, memory.newChild()));
                    if (running.size() == atOnce) {
                        changes.addAll(running.remove().finish());
                    }
                }
            }
            running.forEach(merge -> changes.addAll(merge.finish()));
        }
        return changes;
    }

    private boolean lacksLayout(ManifestEntry entry) {
        return !sortOrder.isEmpty()
                && (entry.level() < CLUSTERED_LEVEL
                        || !sortOrder.equals(sortOrderBySchema.computeIfAbsent(
                                entry.file().schemaId(),
                                id -> sortOrderOf(paimon.schemaManager().schema(id)))));
    }

    private static List<String> sortOrderOf(TableSchema schema) {
        return Clustering.sortColumns(schema).stream()
                .map(schema.fieldNames()::get)
                .toList();
    }

    /** One group on its way through the workers. */
    private final class Merge {
        private final List<ManifestEntry> inputs;
        private final Bucket bucket;
        private final Arena memory;
        private final AppendSink sink;
        private final WriteContext.Run run;

        Merge(List<ManifestEntry> inputs, Arena memory) {
            this.inputs = inputs;
            this.bucket = Bucket.of(inputs.get(0));
            this.memory = memory;
            this.sink = memory.own(new AppendSink(
                    paimon,
                    partition -> bucket.total(),
                    RowConverter.ofStoredRows(paimon.rowType()),
                    failure -> FileFailures.writing(transaction.base().name(), failure),
                    context.budget(),
                    transaction.base().definition().readers().io(),
                    context.threads()));
            this.run = memory.own(start());
        }

        private WriteContext.Run start() {
            List<Field> fields = transaction.base().schema().fields();
            Set<Shortcut> shortcuts = new HashSet<>(context.shortcuts());
            // Remote files are mostly in the cache from being written, and the rest must be fetched ahead.
            shortcuts.removeAll(
                    transaction.base().definition().files().isRemote() ? Set.of(Shortcut.PAGE_CACHE) : CACHES);
            return context.start(
                    new Plan.TableScan(
                            0, IntStream.range(0, fields.size()).boxed().toList(), List.of(), fields),
                    List.of(new FileRows(transaction.base(), inputs, true)),
                    shortcuts,
                    sink);
        }

        List<CommitMessage> finish() {
            run.await();
            long first = inputs.stream()
                    .mapToLong(entry -> entry.file().minSequenceNumber())
                    .min()
                    .orElseThrow();
            List<CommitMessage> changes = new ArrayList<>();
            changes.add(change(bucket, inputs.stream().map(ManifestEntry::file).toList(), List.of()));
            for (CommitMessage made : sink.changes((partition, number) -> first - 1, FileSource.COMPACT)) {
                List<DataFileMeta> files =
                        ((CommitMessageImpl) made).newFilesIncrement().newFiles();
                changes.add(change(
                        Bucket.of(made),
                        List.of(),
                        sortOrder.isEmpty()
                                ? files
                                : files.stream()
                                        .map(file -> file.upgrade(CLUSTERED_LEVEL))
                                        .toList()));
            }
            memory.close();
            return changes;
        }
    }

    private static CommitMessage change(Bucket bucket, List<DataFileMeta> before, List<DataFileMeta> after) {
        return new CommitMessageImpl(
                bucket.partition(),
                bucket.number(),
                bucket.total(),
                DataIncrement.emptyIncrement(),
                new CompactIncrement(before, after, List.of()));
    }
}
