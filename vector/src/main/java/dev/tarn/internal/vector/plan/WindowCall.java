package dev.tarn.internal.vector.plan;

import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * A function over a window: an aggregate, or one of those below, whose numbers are BIGINT columns.
 *
 * <ul>
 *   <li>{@code row_number()}, {@code rank()}, {@code dense_rank()} and {@code ntile(n)} give a BIGINT
 *   <li>{@code sessionize(time, gap)} gives a BIGINT, where the time is the first sort key
 *   <li>{@code fill(x, key)} gives the type of x, where the key rises or falls with the one sort key
 *   <li>{@code percent_rank()} and {@code cume_dist()} give a DOUBLE
 *   <li>{@code lag(x, n, default)}, {@code lead(x, n, default)}, {@code first_value(x)}, {@code last_value(x)} and
 *       {@code nth_value(x, n)} give the type of x
 * </ul>
 *
 * @param call may have an order of its own, in which it then sees the frame; but not {@code dense_rank} or {@code sessionize}, nor {@code lag} and {@code lead} that ignore NULLs
 * @param start where each row's frame begins
 * @param end where it ends, inclusively
 */
public record WindowCall(AggregateCall call, Bound start, Bound end, Exclusion exclusion, boolean ignoreNulls) {
    public WindowCall(AggregateCall call, Bound start, Bound end, boolean ignoreNulls) {
        this(call, start, end, Exclusion.NO_OTHERS, ignoreNulls);
    }

    /** Returns every column that the call and its frame read. */
    public IntStream columns() {
        return IntStream.concat(call.columns(), IntStream.concat(start.columns(), end.columns()));
    }

    /** Returns the same call on an input whose columns have moved. */
    public WindowCall remap(IntUnaryOperator place) {
        return new WindowCall(call.remap(place), start.remap(place), end.remap(place), exclusion, ignoreNulls);
    }

    /** Which rows between a frame's ends are left out of it. */
    public enum Exclusion {
        NO_OTHERS,
        CURRENT_ROW,
        /** The current row and its peers. */
        GROUP,
        /** The peers, but not the row itself. */
        TIES
    }

    /** One end of a frame. */
    public sealed interface Bound {
        private IntStream columns() {
            if (this instanceof UpToValue value) {
                return IntStream.of(value.key(), value.limit());
            }
            if (this instanceof GroupsAway away) {
                return IntStream.of(away.offset());
            }
            return this instanceof RowsAway away ? IntStream.of(away.offset()) : IntStream.empty();
        }

        private Bound remap(IntUnaryOperator place) {
            if (this instanceof UpToValue value) {
                return new UpToValue(place.applyAsInt(value.key()), place.applyAsInt(value.limit()), value.preceding());
            }
            if (this instanceof GroupsAway away) {
                return new GroupsAway(place.applyAsInt(away.offset()), away.preceding());
            }
            return this instanceof RowsAway away
                    ? new RowsAway(place.applyAsInt(away.offset()), away.preceding())
                    : this;
        }
    }

    /** The ends that take no offset. */
    public enum Edge implements Bound {
        /** The partition's first row as a start, its last as an end. */
        PARTITION,
        /** CURRENT ROW under RANGE or GROUPS: the first or the last of the rows that sort as equal. */
        PEERS,
        /** CURRENT ROW under ROWS. */
        CURRENT_ROW
    }

    /** As many rows away as a BIGINT column says. */
    public record RowsAway(int offset, boolean preceding) implements Bound {}

    /** As many groups of peers away as a BIGINT column says. */
    public record GroupsAway(int offset, boolean preceding) implements Bound {}

    /**
     * As far as the one sort key stays within a limit. For {@code ORDER BY ts RANGE x PRECEDING}, the limit is
     * {@code ts - x}, or {@code ts + x} if the order is descending.
     *
     * @param key the column of the sort key, or of a widening cast of it
     * @param limit a column of the same type, which is NULL where the key is
     */
    public record UpToValue(int key, int limit, boolean preceding) implements Bound {}
}
