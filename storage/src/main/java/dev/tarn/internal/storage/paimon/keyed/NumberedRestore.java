package dev.tarn.internal.storage.paimon.keyed;

import java.util.ArrayList;
import java.util.List;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.FileSource;
import org.apache.paimon.operation.FileSystemWriteRestore;
import org.apache.paimon.operation.RestoreFiles;
import org.apache.paimon.operation.WriteRestore;
import org.apache.paimon.stats.SimpleStats;
import org.apache.paimon.table.FileStoreTable;

/**
 * Has Paimon's row writer start from our {@link SequenceNumbers}. It starts above the highest number of the files that it is
 * shown, and has no other use for them, since it does not compact. So it is shown one that does not exist.
 */
public final class NumberedRestore implements WriteRestore {
    private final SequenceNumbers numbers;
    private final WriteRestore stored;

    public NumberedRestore(FileStoreTable table, SequenceNumbers numbers) {
        this.numbers = numbers;
        this.stored = new FileSystemWriteRestore(
                table.coreOptions(),
                table.snapshotManager(),
                table.store().newScan(),
                table.store().newIndexFileHandler());
    }

    @Override
    public long latestCommittedIdentifier(String user) {
        return stored.latestCommittedIdentifier(user);
    }

    @Override
    public RestoreFiles restoreFiles(
            BinaryRow partition, int bucket, boolean hashes, boolean deletions, boolean keyIndexes) {
        RestoreFiles real = numbers.areReplaced()
                ? RestoreFiles.empty()
                : stored.restoreFiles(partition, bucket, hashes, deletions, keyIndexes);
        long top = numbers.of(partition, bucket).top();
        List<DataFileMeta> files = new ArrayList<>();
        if (real.dataFiles() != null) {
            real.dataFiles().forEach(file -> files.add(file.assignSequenceNumber(top, top)));
        }
        files.add(DataFileMeta.forAppend(
                "",
                0,
                0,
                SimpleStats.EMPTY_STATS,
                top,
                top,
                0,
                List.of(),
                null,
                FileSource.APPEND,
                null,
                null,
                null,
                null));
        return new RestoreFiles(
                real.snapshot(),
                real.totalBuckets(),
                files,
                real.dynamicBucketIndex(),
                real.deleteVectorsIndex(),
                real.sourceIndexPayloads());
    }
}
