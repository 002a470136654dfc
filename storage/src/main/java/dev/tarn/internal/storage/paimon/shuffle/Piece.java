package dev.tarn.internal.storage.paimon.shuffle;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.RowStore;

/** At most a batch of waiting rows, in memory or on disk. Any number of threads may read it. */
interface Piece {
    /** Returns the rows, for which it may use a buffer of their types. */
    Batch read(RowStore buffer);

    /** Frees its memory, if it has any, once nobody will read it again. */
    default void discard() {}
}
