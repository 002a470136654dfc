package dev.tarn.internal.vector.operator.window;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.operator.sort.RowOrder;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.plan.WindowCall;
import java.util.List;

/** Finds the frame of a row. One that ends before it starts is empty. */
final class Frames {
    private final WindowCall call;
    private final List<SortKey> order;
    private final RowStore rows;
    /** Under GROUPS, the first row of each group of peers, and then the end of the last. */
    private final LongVector groupStarts;
    /** The group of the last row that was asked about. Rows are asked about in order. */
    private int group;

    Frames(WindowCall call, List<SortKey> order, WindowBlock block, int count, Arena arena) {
        this.call = call;
        this.order = order;
        this.rows = block.rows();
        this.groupStarts = new LongVector(arena);
        if (call.start() instanceof WindowCall.GroupsAway || call.end() instanceof WindowCall.GroupsAway) {
            for (int row = 0; row < count; row = block.peersEnd(row)) {
                groupStarts.append(row);
            }
            groupStarts.append(count);
        }
    }

    /** Returns how many of a frame's pieces may have rows. */
    int pieces() {
        return call.exclusion() == WindowCall.Exclusion.NO_OTHERS ? 1 : Frame.PIECES;
    }

    Frame of(Places places, int i) {
        int start = locate(call.start(), false, places, i);
        int end = Math.max(start, locate(call.end(), true, places, i));
        if (call.exclusion() == WindowCall.Exclusion.NO_OTHERS) {
            return Frame.of(start, end);
        }
        int rowStart = clamp(places.first + i, start, end);
        int rowEnd = clamp(places.first + i + 1L, start, end);
        boolean peers = call.exclusion() != WindowCall.Exclusion.CURRENT_ROW;
        int gapStart = peers ? clamp(places.peersStart[i], start, end) : rowStart;
        int gapEnd = peers ? clamp(places.peersEnd[i], start, end) : rowEnd;
        return call.exclusion() == WindowCall.Exclusion.TIES
                ? new Frame(start, gapStart, rowStart, rowEnd, gapEnd, end)
                : new Frame(start, gapStart, gapStart, gapStart, gapEnd, end);
    }

    private static int clamp(long value, int low, int high) {
        return (int) Math.max(low, Math.min(high, value));
    }

    private int locate(WindowCall.Bound bound, boolean isEnd, Places places, int i) {
        int row = places.first + i;
        int low = places.partitionStart[i];
        int high = places.partitionEnd[i];
        if (bound instanceof WindowCall.RowsAway away) {
            long offset = Math.min(offset(rows.vector(away.offset()), row), high - low);
            long place = row + (away.preceding() ? -offset : offset) + (isEnd ? 1 : 0);
            return clamp(place, low, high);
        }
        if (bound instanceof WindowCall.GroupsAway away) {
            while (groupStarts.get(group + 1) <= row) {
                group++;
            }
            long offset = Math.min(offset(rows.vector(away.offset()), row), high - low);
            long target = group + (away.preceding() ? -offset : offset) + (isEnd ? 1 : 0);
            return clamp(groupStarts.get(clamp(target, 0, groupStarts.size() - 1)), low, high);
        }
        if (bound instanceof WindowCall.UpToValue value) {
            return search(value, isEnd, row, low, high);
        }
        return switch ((WindowCall.Edge) bound) {
            case PARTITION -> isEnd ? high : low;
            case PEERS -> isEnd ? places.peersEnd[i] : places.peersStart[i];
            case CURRENT_ROW -> isEnd ? row + 1 : row;
        };
    }

    private static long offset(Vector offsets, int row) {
        if (offsets.isNull(row) || ((LongVector) offsets).get(row) < 0) {
            throw badOffset();
        }
        return ((LongVector) offsets).get(row);
    }

    private static TarnException badOffset() {
        return new TarnException(ErrorKind.INVALID_DATA, "The offset of a window frame cannot be NULL or negative");
    }

    /** Returns the first row whose key is at the limit or past it; for an end, past it. */
    private int search(WindowCall.UpToValue bound, boolean isEnd, int row, int from, int to) {
        Vector keys = rows.vector(bound.key());
        Vector limits = rows.vector(bound.limit());
        if (!keys.isNull(row)) {
            int side = RowOrder.compare(order.get(0), limits, row, keys, row);
            if (limits.isNull(row) || (bound.preceding() ? side > 0 : side < 0)) {
                throw badOffset();
            }
        }
        int low = from;
        int high = to;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (RowOrder.compare(order.get(0), keys, middle, limits, row) < (isEnd ? 1 : 0)) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
