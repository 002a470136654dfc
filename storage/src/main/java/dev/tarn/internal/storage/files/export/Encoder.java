package dev.tarn.internal.storage.files.export;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.memory.Arena;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Optional;

/** Writes rows to a stream in one format. Thread-safe. */
interface Encoder {
    /** About how much text a thread gathers before it appends it. */
    int CHUNK_CHARS = 32 << 10;

    /** Returns one thread's way in. Its rows keep their order, with those of other threads in between. */
    Part newPart() throws IOException;

    /** Ends the file, once every part has finished. */
    void finish() throws IOException;

    /** Returns what must be changed in the finished file, because only its last rows could tell. */
    default Optional<Revision> revision() {
        return Optional.empty();
    }

    /** Encodes on its own, and takes a lock only to append what it has encoded. */
    @FunctionalInterface
    interface Part {
        void write(Batch batch) throws IOException;

        /** Writes whatever was held back. */
        default void finish() throws IOException {}
    }

    /** Writes a file again. */
    @FunctionalInterface
    interface Revision {
        void write(InputStream draft, OutputStream file) throws IOException;
    }

    /** An encoder whose options have been checked, and that needs only its stream and its memory. */
    @FunctionalInterface
    interface Factory {
        Encoder open(OutputStream out, Arena arena) throws IOException;
    }
}
