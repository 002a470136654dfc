package dev.tarn.internal.vector.function.aggregate.state;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.expression.kernel.Positions;
import java.util.Arrays;

/** An accumulator that keeps a few words per group, side by side and at first zero, and ignores rows with a NULL. */
public abstract class AbstractAccumulator implements Accumulator {
    private static final int[] ONE_GROUP = new int[Batch.MAX_ROWS];

    private static final int SAMPLES = 4;
    private static final int LONG_RUN = 32;

    protected final Buffer state;
    final int words;
    private final Positions present = new Positions();
    private final Positions presentGroups = new Positions();
    private int groupCount;

    protected AbstractAccumulator(int words, Arena arena) {
        this.state = arena.newBuffer();
        this.words = words;
    }

    /** Adds rows in which no argument is NULL. */
    protected abstract void addPresent(Batch arguments, int[] groups);

    /** Adds rows in which no argument is NULL to group 0. */
    protected void addAllPresent(Batch arguments) {
        addPresent(arguments, ONE_GROUP);
    }

    /**
     * Returns whether rows seem to come in long runs of one group, as those in order of time do. Adding them one by one would make each
     * wait for the one before.
     */
    protected static boolean comeInRuns(int[] groups, int rows) {
        int stride = rows / SAMPLES;
        int breaks = stride <= LONG_RUN ? SAMPLES : 0;
        for (int i = 0; i < SAMPLES && breaks <= 1; i++) {
            breaks += Arrays.equals(
                            groups,
                            i * stride,
                            i * stride + LONG_RUN,
                            groups,
                            i * stride + 1,
                            i * stride + LONG_RUN + 1)
                    ? 0
                    : 1;
        }
        return breaks <= 1;
    }

    /** Returns the first later row of another group. */
    protected static int endOfRun(int[] groups, int from, int rows) {
        int differing = Arrays.mismatch(groups, from, rows - 1, groups, from + 1, rows);
        return differing < 0 ? rows : from + differing + 1;
    }

    /** Returns the error for an argument that is an option, and differs within a group. */
    public static TarnException optionVaries() {
        return new TarnException(
                ErrorKind.INVALID_DATA,
                "The separator, fraction, count or bins of an aggregate must be the same in all rows. Make it a constant.");
    }

    protected static Buffer stateOf(Accumulator other) {
        return ((AbstractAccumulator) other).state;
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
}
