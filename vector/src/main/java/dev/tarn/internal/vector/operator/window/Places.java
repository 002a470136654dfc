package dev.tarn.internal.vector.operator.window;

import dev.tarn.internal.vector.data.batch.Batch;

/** Where each row of a batch stands in its partition. Rows are numbered as in the block, and ends are exclusive. */
final class Places {
    final int[] partitionStart = new int[Batch.MAX_ROWS];
    final int[] partitionEnd = new int[Batch.MAX_ROWS];
    final int[] peersStart = new int[Batch.MAX_ROWS];
    final int[] peersEnd = new int[Batch.MAX_ROWS];
    /** These three count on from block to block, so they hold even where a block ends inside a partition. */
    final long[] rowNumber = new long[Batch.MAX_ROWS];

    final long[] rank = new long[Batch.MAX_ROWS];
    final long[] denseRank = new long[Batch.MAX_ROWS];

    /** The block's number for the batch's first row. */
    int first;

    int count;

    /** Moves to the rows that follow the last batch. */
    void advance(WindowBlock block, int newFirst, int newCount) {
        int previous = Math.max(0, count - 1);
        first = newFirst;
        count = newCount;
        for (int i = 0; i < count; previous = i++) {
            int row = first + i;
            boolean newPartition = block.startsPartition(row);
            boolean newPeers = block.startsPeers(row);
            partitionStart[i] = newPartition ? row : partitionStart[previous];
            partitionEnd[i] = newPartition || row == 0 ? block.partitionEnd(row) : partitionEnd[previous];
            peersStart[i] = newPeers ? row : peersStart[previous];
            peersEnd[i] = newPeers ? block.peersEnd(row) : peersEnd[previous];
            rowNumber[i] = newPartition ? 1 : rowNumber[previous] + 1;
            rank[i] = newPeers ? rowNumber[i] : rank[previous];
            denseRank[i] = newPartition ? 1 : denseRank[previous] + (newPeers ? 1 : 0);
        }
    }
}
