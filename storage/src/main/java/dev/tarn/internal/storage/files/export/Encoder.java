package dev.tarn.internal.storage.files.export;

import dev.tarn.internal.vector.data.batch.Batch;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;

/** Writes rows to a stream in one format. */
interface Encoder {
    void write(Batch batch) throws IOException;

    /** Writes whatever was held back. */
    void finish() throws IOException;

    /** Returns what must be changed in the finished file, because only its last rows could tell. */
    default Optional<Revision> revision() {
        return Optional.empty();
    }

    /** Writes a file again. */
    @FunctionalInterface
    interface Revision {
        void write(InputStream draft, OutputStream file) throws IOException;
    }

    /** An encoder whose options have been checked, and that needs only its stream. */
    @FunctionalInterface
    interface Factory {
        Encoder open(OutputStream out) throws IOException;
    }
}
