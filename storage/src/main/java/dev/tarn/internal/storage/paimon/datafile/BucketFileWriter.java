package dev.tarn.internal.storage.paimon.datafile;

import dev.tarn.internal.vector.data.batch.Batch;
import java.util.List;
import org.apache.paimon.io.DataFileMeta;

/** Writes rows to as many files of one bucket as their size asks for. For one thread; closing its arena abandons the open file. */
public interface BucketFileWriter {
    void write(Batch rows);

    /** Frees the memory and returns the files in order. They are on disk only after {@link DataFiles#awaitClosed}. */
    List<DataFileMeta> finish();
}
