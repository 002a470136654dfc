package dev.tarn.internal.storage.paimon.merge;

import dev.tarn.internal.storage.scan.Split;
import org.roaringbitmap.RoaringBitmap;

/** A file that takes part in a merge. */
@FunctionalInterface
public interface RunFile {
    /** Returns the file without some rows, and with three more columns: the sequence number, the kind and the level. */
    Split without(RoaringBitmap positions);

    default Split whole() {
        return without(new RoaringBitmap());
    }
}
