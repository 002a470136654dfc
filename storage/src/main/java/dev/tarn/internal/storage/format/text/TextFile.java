package dev.tarn.internal.storage.format.text;

import dev.tarn.internal.storage.io.resolve.InputFile;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One file of a {@link TextTable}.
 *
 * @param opener starts to read the given columns of the table, and blocks
 */
public record TextFile(InputFile input, Function<List<Integer>, Rows> opener) {
    /** The rows of one file, in order. */
    public interface Rows extends AutoCloseable {
        /** Reads at most one row, and hands over either its physical values or what is wrong with it. Returns false at the end. */
        boolean next(Consumer<@Nullable Object[]> good, Consumer<BadRow> bad);

        long bytesRead();

        @Override
        void close();
    }
}
