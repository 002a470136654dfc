package dev.tarn.internal.storage.format.parquet;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.RowFilter;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.Condition;
import java.util.Comparator;

/** A condition with its test for one thread, and what that has cost and achieved lately. */
final class RowTest {
    /** A test that may fail keeps its place behind the others, one of which may be guarding it. */
    static final Comparator<RowTest> CHEAPEST_FIRST = Comparator.comparingDouble(RowTest::rank);

    /** A test is judged anew after so many rows. */
    private static final int TRIAL_ROWS = 8 * Batch.MAX_ROWS;

    /** One pause of the thread must not count for much. */
    private static final long MAX_NANOS_PER_ROW = 200;

    final Condition condition;
    final RowFilter filter;
    final int[] positions = new int[Batch.MAX_ROWS];
    /** Whether an index has chosen the file's rows for this condition, so that few of them will fail it. */
    boolean narrowed;

    private long rows;
    private long rejected;
    private long nanos;
    private double nanosPerRejection;

    RowTest(Condition condition, Arena arena) {
        this.condition = condition;
        this.filter = condition.newFilter(arena);
    }

    private double rank() {
        if (!condition.isPure()) {
            return Double.POSITIVE_INFINITY;
        }
        return narrowed ? Double.MAX_VALUE : nanosPerRejection;
    }

    /** Notes a run of the test, and the time that it took with reading its columns. Returns whether its rank has changed. */
    boolean note(int tested, int passed, long elapsedNanos) {
        rows += tested;
        rejected += tested - passed;
        nanos += Math.min(elapsedNanos, MAX_NANOS_PER_ROW * tested);
        if (rows < TRIAL_ROWS) {
            return false;
        }
        nanosPerRejection = nanos / (rejected + 1.0);
        rows = 0;
        rejected = 0;
        nanos = 0;
        return true;
    }
}
