package dev.tarn.internal.storage.text;

import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One file of a {@link TextTable}. */
public interface TextFile {
    /** Starts to read the given columns of the table. Blocks. */
    Rows open(List<Integer> columns);

    /** The rows of one file, in order. */
    interface Rows extends AutoCloseable {
        /** Reads one row, and hands over either its physical values or what is wrong with it. Returns false at the end. */
        boolean next(Consumer<@Nullable Object[]> good, Consumer<BadRow> bad);

        long bytesRead();

        @Override
        void close();
    }
}
