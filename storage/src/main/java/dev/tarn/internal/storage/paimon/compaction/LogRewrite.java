package dev.tarn.internal.storage.paimon.compaction;

import dev.tarn.internal.storage.paimon.datafile.BucketFileWriter;
import dev.tarn.internal.storage.paimon.deletion.DeletionRange;
import dev.tarn.internal.storage.paimon.merge.SortedMerge;
import dev.tarn.internal.storage.paimon.schema.Clustering;
import dev.tarn.internal.storage.paimon.table.StoredFile;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.table.ScanRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.FileSource;
import org.roaringbitmap.RoaringBitmap;

/** Copies the live rows of some files of a log table into new ones: sorted if the table is clustered, and otherwise in order. */
final class LogRewrite extends Rewrite {
    /** As in Paimon's own clustering, a file above level 0 is sorted. */
    static final int CLUSTERED_LEVEL = 1;

    /** The ids of more rows to leave out, if there is one file. */
    final RoaringBitmap removed;

    private final FileSource source;
    private final boolean sorted;

    LogRewrite(Bucket bucket, List<StoredFile> inputs, RoaringBitmap removed, FileSource source, FileOrder order) {
        super(bucket, inputs);
        this.removed = removed;
        this.source = source;
        this.sorted = inputs.size() == 1 && !order.isLacking(inputs.get(0).meta());
    }

    /** Returns true if it is known without reading that there is nothing to copy. */
    boolean leavesNoRow() {
        long left = -removed.getLongCardinality();
        for (StoredFile file : inputs) {
            DeletionRange deletions = file.deletions();
            left += file.meta().rowCount()
                    - (deletions == null || deletions.cardinality() == null ? 0 : deletions.cardinality());
        }
        return left == 0;
    }

    @Override
    int runs() {
        return 1;
    }

    @Override
    BatchReader start(Rewriter rewriter, Arena arena) {
        if (leavesNoRow()) {
            return () -> Poll.Done.DONE;
        }
        List<Type> types = new ArrayList<>(rewriter.types());
        List<Integer> columns = IntStream.range(0, types.size()).boxed().toList();
        List<Integer> numbered = new ArrayList<>(columns);
        numbered.add(ScanRequest.ROW_ID);
        types.add(Type.Scalar.BIGINT);
        BatchReader rows = rewriter.read(inputs, numbered, arena);
        if (!removed.isEmpty()) {
            rows = filter(rows, columns.size(), id -> !removed.contains((int) id));
        }
        List<Integer> clustering = Clustering.sortColumns(rewriter.schema());
        if (!sorted && !clustering.isEmpty()) {
            // NULLs come first, as they do when Paimon clusters. The row id keeps ties in order.
            List<SortKey> order = Stream.concat(clustering.stream(), Stream.of(columns.size()))
                    .map(column -> new SortKey(column, false, true))
                    .toList();
            rows = SortedMerge.sort(rows, types, order, arena);
        }
        BucketFileWriter writer =
                rewriter.files().newLogWriter(bucket.partition(), bucket.number(), source, expectedBytes(), arena);
        return drain(
                rows,
                batch -> writer.write(batch.project(columns)),
                () -> place(writer.finish(), !clustering.isEmpty()));
    }

    /** A bucket's files are read in the order of their sequence numbers, so the new ones take the place of the old. */
    private void place(List<DataFileMeta> written, boolean clustered) {
        long next = inputs.stream()
                .mapToLong(file -> file.meta().minSequenceNumber())
                .min()
                .orElseThrow();
        for (DataFileMeta file : written) {
            DataFileMeta numbered = file.assignSequenceNumber(next, next + file.rowCount() - 1);
            outputs.add(clustered ? numbered.upgrade(CLUSTERED_LEVEL) : numbered);
            next += file.rowCount();
        }
    }
}
