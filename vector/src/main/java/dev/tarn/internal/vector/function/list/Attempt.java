package dev.tarn.internal.vector.function.list;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import java.util.List;

/** {@code try}: gives NULL for the rows on which a value fails. A batch that fails is tried again in parts, down to single rows. */
final class Attempt implements Kernel {
    /** More parts waste less work when many rows fail, and fewer when one does. */
    private static final int PARTS = 8;

    private final Kernel value;

    /** @param value appends nothing if it fails */
    Attempt(Kernel value) {
        this.value = value;
    }

    @Override
    public void apply(List<Column> arguments, int rows, Vector out) {
        try {
            value.apply(arguments, rows, out);
        } catch (TarnException e) {
            if (e.kind() != ErrorKind.INVALID_DATA && e.kind() != ErrorKind.OUT_OF_RANGE) {
                throw e;
            } else if (rows == 1) {
                out.appendNull();
                return;
            }
            Batch batch = new Batch(arguments, rows);
            int size = (rows + PARTS - 1) / PARTS;
            for (int first = 0; first < rows; first += size) {
                int count = Math.min(size, rows - first);
                apply(batch.slice(first, count).columns(), count, out);
            }
        }
    }
}
