package dev.tarn.internal.storage.paimon.datafile;

import dev.tarn.internal.vector.data.batch.Batch;
import org.apache.paimon.io.DataFileMeta;

/** What differs between the files of a log table and those of a primary-key table. For one thread. */
interface FileDescriber {
    /** Returns rows with the columns that a file has. */
    Batch stored(Batch rows);

    /** Notes which of the caller's rows went into the open file. */
    default void added(Batch rows, int from, int to) {}

    /** Returns the manifest's entry of the file that has just ended. */
    DataFileMeta describe(WrittenFile file);
}
