package dev.tarn.internal.storage.paimon.write;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.mergeengine.ChangeRecords;
import dev.tarn.internal.storage.paimon.rows.RowConverter;
import dev.tarn.internal.storage.paimon.table.AddressedTable;
import dev.tarn.internal.storage.paimon.table.AddressedTable.AddressedFile;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.storage.paimon.transaction.ConflictRule;
import dev.tarn.internal.storage.scan.SplitScan;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.change.RowAction;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.Snapshot.CommitKind;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.deletionvectors.BucketedDvMaintainer;
import org.apache.paimon.deletionvectors.append.AppendDeleteFileMaintainer;
import org.apache.paimon.deletionvectors.append.BaseAppendDeleteFileMaintainer;
import org.apache.paimon.index.IndexFileHandler;
import org.apache.paimon.io.CompactIncrement;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.DataIncrement;
import org.apache.paimon.manifest.FileKind;
import org.apache.paimon.manifest.IndexManifestEntry;
import org.apache.paimon.table.sink.BatchWriteBuilder;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.types.RowType;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

/**
 * Carries out UPDATE, DELETE or MERGE on an append table, by copying each file that holds an affected row without it.
 * A copy keeps the order of its rows, and so prunes as well as the original did. New and updated rows go to files of
 * their own.
 */
final class AppendChangeWriter extends StatementWriter {
    private final AddressedTable target;
    private final Snapshot.Operation operation;

    private final RowType type;

    /** The addresses of the rows to leave out, by file. */
    private final Map<Long, Roaring64NavigableMap> removed = new TreeMap<>();

    private boolean hasInserted;

    AppendChangeWriter(AddressedTable target, Snapshot.Operation operation, WriteContext context) {
        super(target.table(), false, TableLocks.Activity.REWRITING, context);
        this.target = target;
        this.operation = operation;

        this.type = table.stored().logicalRowType();
    }

    @Override
    void writeRows(Batch changes) throws Exception {
        Batch after = columns(changes, 1, type.getFieldCount());
        for (int row = 0; row < changes.rows(); row++) {
            RowAction action = actionOf(changes, row);
            if (action == RowAction.INSERT) {
                hasInserted = true;
            } else {
                remove(addressOf(changes, row));
            }
            if (action != RowAction.DELETE) {
                InternalRow converted = converter.convert(after, row);
                files.write(
                        action == RowAction.INSERT ? converted : ChangeRecords.checkNoDefaultApplies(converted, type));
            }
        }
    }

    private static long addressOf(Batch rows, int row) {
        return (Long) requireNonNull(rows.column(rows.columns().size() - 1).getValue(row));
    }

    private void remove(long address) {
        Roaring64NavigableMap ofFile =
                removed.computeIfAbsent(target.fileAt(address).firstAddress(), first -> new Roaring64NavigableMap());
        if (ofFile.contains(address)) {
            throw matchedTwice();
        }
        ofFile.addLong(address);
    }

    @Override
    void publish() throws Exception {
        List<CommitMessage> changes = new ArrayList<>(files.finish());
        Map<Bucket, List<DataFileMeta>> obsolete = new LinkedHashMap<>();
        for (Map.Entry<Long, Roaring64NavigableMap> rows : removed.entrySet()) {
            AddressedFile addressed = target.fileAt(rows.getKey());
            DataFile file = addressed.file();
            if (rows.getValue().getLongCardinality() < file.meta().rowCount()) {
                copy(addressed, rows.getValue());
                changes.addAll(files.finish());
            }
            obsolete.computeIfAbsent(
                            new Bucket(addressed.partition(), file.bucket(), file.totalBuckets()),
                            bucket -> new ArrayList<>())
                    .add(file.meta());
        }
        obsolete.forEach((bucket, gone) -> changes.add(removal(bucket, gone)));
        if (!changes.isEmpty()) {
            transaction.commit(conflictRuleOf(changes), operation, BatchWriteBuilder.COMMIT_IDENTIFIER, changes);
        }
    }

    /**
     * Rows that others append meanwhile simply come after this statement, unless both inserted for want of them. Paimon
     * notices a compaction that took one of our files, but not one that changed its deletion vector.
     */
    private ConflictRule conflictRuleOf(List<CommitMessage> changes) {
        Set<CommitKind> kinds = EnumSet.of(CommitKind.OVERWRITE);
        if (hasInserted) {
            kinds.add(CommitKind.APPEND);
        }
        if (new CoreOptions(table.stored().options()).deletionVectorsEnabled()) {
            kinds.add(CommitKind.COMPACT);
        }
        return ConflictRule.inPartitionsOf(changes, kinds).exceptBlindAppends();
    }

    private void copy(AddressedFile file, Roaring64NavigableMap except) throws Exception {
        List<Integer> columns = IntStream.concat(
                        IntStream.range(0, type.getFieldCount()), IntStream.of(ScanRequest.ROW_ID))
                .boxed()
                .toList();
        Scan scan = new SplitScan(
                List.of(file), new ScanRequest(columns, List.of(), null, context.shortcuts(), new ScanMetrics()));
        RowConverter stored = RowConverter.ofStoredRows(type);
        try (Arena arena = context.budget().newArena();
                BatchReader reader = scan.newReader(arena)) {
            for (Poll poll = reader.poll(); poll != Poll.Done.DONE; poll = reader.poll()) {
                context.checkCancelled();
                if (poll instanceof Poll.Ready ready) {
                    for (int row = 0; row < ready.batch().rows(); row++) {
                        if (!except.contains(addressOf(ready.batch(), row))) {
                            files.write(ChangeRecords.checkNoDefaultApplies(stored.convert(ready.batch(), row), type));
                        }
                    }
                } else {
                    Failures.await(((Poll.Blocked) poll).until());
                }
            }
        }
    }

    /** Removes files, together with the deletion vectors that another engine may have given them. */
    private CommitMessage removal(Bucket bucket, List<DataFileMeta> gone) {
        DataIncrement increment = new DataIncrement(List.of(), gone, List.of(), new ArrayList<>(), new ArrayList<>());
        Snapshot snapshot = requireNonNull(transaction.base().snapshot());
        if (snapshot.indexManifest() != null) {
            IndexFileHandler indexes = transaction.open(Map.of()).store().newIndexFileHandler();
            List<IndexManifestEntry> vectors = indexes.scan(snapshot, "DELETION_VECTORS").stream()
                    .filter(entry -> entry.partition().equals(bucket.partition()) && entry.bucket() == bucket.number())
                    .toList();
            if (table.stored().numBuckets() > 0) {
                BucketedDvMaintainer maintainer = BucketedDvMaintainer.factory(indexes)
                        .create(
                                bucket.partition(),
                                bucket.number(),
                                vectors.stream()
                                        .map(IndexManifestEntry::indexFile)
                                        .toList());
                gone.forEach(file -> maintainer.removeDeletionVectorOf(file.fileName()));
                maintainer.writeDeletionVectorsIndex().ifPresent(increment.newIndexFiles()::add);
            } else {
                AppendDeleteFileMaintainer maintainer =
                        BaseAppendDeleteFileMaintainer.forUnawareAppend(indexes, bucket.partition(), vectors);
                gone.forEach(file -> maintainer.notifyRemovedDeletionVector(file.fileName()));
                maintainer
                        .persist()
                        .forEach(entry -> (entry.kind() == FileKind.ADD
                                        ? increment.newIndexFiles()
                                        : increment.deletedIndexFiles())
                                .add(entry.indexFile()));
            }
        }
        return new CommitMessageImpl(
                bucket.partition(), bucket.number(), bucket.total(), increment, CompactIncrement.emptyIncrement());
    }
}
