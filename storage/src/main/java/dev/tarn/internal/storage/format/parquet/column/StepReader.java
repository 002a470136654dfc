package dev.tarn.internal.storage.format.parquet.column;

import dev.tarn.internal.storage.format.parquet.encoding.Conversion;
import dev.tarn.internal.storage.format.parquet.meta.Leaf;
import dev.tarn.internal.storage.format.parquet.page.Dictionary;
import dev.tarn.internal.vector.data.batch.Column;
import org.jspecify.annotations.Nullable;

/** Reads what one leaf says of each row's list or map, in the steps that {@link RowEntries} finds. */
abstract class StepReader implements ColumnReader {
    final RowEntries entries;
    private boolean started;

    StepReader(GroupReaders readers, Conversion conversion) {
        this.entries = new RowEntries(readers.decoding(), readers.group().chunk(conversion.leaf()), conversion);
    }

    abstract void start(Rows rows);

    /** Takes the entries that have just been found. */
    abstract void step(Rows rows);

    abstract Column finish(Rows rows);

    @Override
    public final @Nullable Column read(Rows rows) {
        return readSteps(rows) ? finish(rows) : null;
    }

    /** Takes all of a batch's steps, or returns false while it waits. */
    final boolean readSteps(Rows rows) {
        if (!started) {
            entries.startBatch();
            start(rows);
        }
        RowEntries.Step step;
        while ((step = entries.next(rows)) == RowEntries.Step.FOUND) {
            step(rows);
        }
        started = step == RowEntries.Step.WAITING;
        return !started;
    }

    @Override
    public final @Nullable Dictionary dictionary(Leaf leaf) {
        return entries.dictionary();
    }
}
