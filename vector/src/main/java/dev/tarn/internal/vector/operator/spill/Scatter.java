package dev.tarn.internal.vector.operator.spill;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Hashes;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** Hash-partitions the rows of batches by some columns. For one thread. */
public final class Scatter {
    private final List<Integer> keys;
    private final Spill spill;
    private final long[] hashes = new long[Batch.MAX_ROWS];
    private final int[][] positions = new int[Spill.PARTITIONS][Batch.MAX_ROWS];

    public Scatter(List<Integer> keys, Spill spill) {
        this.keys = keys;
        this.spill = spill;
    }

    /** Gives {@code receiver} the rows of each partition that has any, with the partition's number. */
    public void partition(Batch batch, ObjIntConsumer<Batch> receiver) {
        Hashes.ofRows(batch.project(keys), hashes);
        int[] counts = new int[Spill.PARTITIONS];
        for (int row = 0; row < batch.rows(); row++) {
            int partition = spill.partitionOf(hashes[row]);
            positions[partition][counts[partition]++] = row;
        }
        for (int partition = 0; partition < counts.length; partition++) {
            if (counts[partition] > 0) {
                receiver.accept(batch.select(positions[partition], counts[partition]), partition);
            }
        }
    }
}
