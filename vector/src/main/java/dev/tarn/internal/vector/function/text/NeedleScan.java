package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.simd.Loops;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a needle in the rows of a batch. Where they lie end to end, or nearly, one search runs on through them until it finds
 * something, and so answers for all the rows that it has passed.
 */
public final class NeedleScan {
    private final Needle needle;
    private final Loops loops;
    private final boolean crossesRows;
    private @Nullable Buffer data;
    /** Where the rows end if they lie so, else 0. */
    private long batchEnd;

    private long searchedFrom;
    private long searchedTo;
    private long found;

    public NeedleScan(Needle needle, Environment environment) {
        this.needle = needle;
        this.loops = environment.loops();
        this.crossesRows = environment.batchSearch();
    }

    public void beginBatch(Column texts, int rows) {
        data = texts.bytes().data();
        batchEnd = crossesRows && rows > 1 && lieClose(texts.ids(), rows)
                ? texts.bytes().start(texts.id(rows - 1) + 1)
                : 0;
        searchedFrom = Long.MAX_VALUE;
    }

    /** Returns whether the rows come in order, and are at least half of those that a search through them would pass. */
    private static boolean lieClose(int[] ids, int rows) {
        int falls = 0;
        for (int row = 1; row < rows; row++) {
            falls |= ids[row] - ids[row - 1] - 1;
        }
        return falls >= 0 && ids[rows - 1] - ids[0] < 2 * rows;
    }

    /** Returns where the needle first lies wholly in a part of a row, or -1. */
    public long find(long from, long end) {
        if (from < searchedFrom || (found < 0 ? end > searchedTo : found < from)) {
            Buffer bytes = Objects.requireNonNull(data);
            searchedFrom = from;
            searchedTo = Math.max(end, batchEnd);
            found = batchEnd == 0 ? needle.find(bytes, from, end) : needle.find(bytes, from, searchedTo, loops);
        }
        return found + needle.length() <= end ? found : -1;
    }
}
