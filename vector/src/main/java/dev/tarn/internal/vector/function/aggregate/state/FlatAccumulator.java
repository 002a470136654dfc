package dev.tarn.internal.vector.function.aggregate.state;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.expression.kernel.Positions;

/** An accumulator that keeps a few words per group, side by side and at first zero, and ignores rows with a NULL. */
public abstract class FlatAccumulator implements Accumulator {
    private static final int[] ONE_GROUP = new int[Batch.MAX_ROWS];

    /** Merging branches on each group, and so would take its cache misses one by one. Touching the groups first overlaps them. */
    private static final int TOUCHED_TOGETHER = 128;

    private static final int FINISHED_PER_CHECK = 64;

    protected final Buffer state;
    private final int words;
    private final Positions present = new Positions();
    private final Positions presentGroups = new Positions();
    private int groupCount;

    @SuppressWarnings("UnusedVariable") // It keeps the JIT from dropping the loads.
    private long touched;

    protected FlatAccumulator(int words, Arena arena) {
        this.state = arena.newBuffer();
        this.words = words;
    }

    /** Adds rows in which no argument is NULL. */
    protected abstract void addPresent(Batch arguments, int[] groups);

    /** Adds rows in which no argument is NULL to group 0. */
    protected void addAllPresent(Batch arguments) {
        addPresent(arguments, ONE_GROUP);
    }

    /** Folds a group of another accumulator of the same class into one of this. */
    protected abstract void mergeGroup(FlatAccumulator other, int from, int into);

    /** Appends a group's result. */
    protected abstract void finishGroup(int group, Vector into);

    protected static Buffer stateOf(FlatAccumulator other) {
        return other.state;
    }

    /** Returns the error for an argument that is an option, and differs within a group. */
    protected static TarnException optionVaries() {
        return new TarnException(
                ErrorKind.INVALID_DATA,
                "The separator or fraction of an aggregate must be the same in all rows. Make it a constant.");
    }

    protected final int groupCount() {
        return groupCount;
    }

    @Override
    public final void ensureGroups(int count) {
        if (count > groupCount) {
            long width = (long) words * Long.BYTES;
            state.ensure(count * width);
            state.fill(groupCount * width, (count - groupCount) * width, (byte) 0);
            groupCount = count;
        }
    }

    @Override
    public final void add(Batch arguments, int[] groups) {
        if (!mayDropRows(arguments)) {
            addPresent(arguments, groups);
            return;
        }
        int[] rows = present.ensure(arguments.rows());
        int count = Positions.withoutNulls(arguments.columns(), arguments.rows(), rows);
        addPresent(arguments.select(rows, count), Positions.gather(groups, rows, count, presentGroups.ensure(count)));
    }

    @Override
    public final void addAll(Batch arguments) {
        if (!mayDropRows(arguments)) {
            addAllPresent(arguments);
            return;
        }
        int[] rows = present.ensure(arguments.rows());
        addAllPresent(arguments.select(rows, Positions.withoutNulls(arguments.columns(), arguments.rows(), rows)));
    }

    /** An aggregate that takes NULLs like other values answers false. */
    protected boolean mayDropRows(Batch arguments) {
        return Positions.mayHaveNulls(arguments.columns());
    }

    @Override
    public final void merge(Accumulator other, int[] from, int[] into, int count) {
        FlatAccumulator source = (FlatAccumulator) other;
        for (int start = 0; start < count; start += TOUCHED_TOGETHER) {
            int end = Math.min(count, start + TOUCHED_TOGETHER);
            Cancellation.check();
            touch(into, start, end);
            for (int i = start; i < end; i++) {
                mergeGroup(source, from[i], into[i]);
            }
        }
    }

    private void touch(int[] groups, int start, int end) {
        long sum = 0;
        for (int i = start; i < end; i++) {
            sum += state.getLong(groups[i] * words);
        }
        touched = sum;
    }

    @Override
    public final void finish(int first, int count, Vector into) {
        for (int group = first; group < first + count; group++) {
            if (group % FINISHED_PER_CHECK == 0) {
                Cancellation.check();
            }
            finishGroup(group, into);
        }
    }
}
