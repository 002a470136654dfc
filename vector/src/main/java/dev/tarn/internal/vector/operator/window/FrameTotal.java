package dev.tarn.internal.vector.operator.window;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Int128;
import dev.tarn.internal.vector.function.aggregate.fold.ExactTotals;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code count}, and {@code sum} and {@code avg} of exact values that fit a word, over any frame in constant time per row. */
final class FrameTotal implements WindowFunction {
    /*
     * A frame's total is that of the rows before its end, less that of the rows before its start. Each edge has a cursor that
     * carries such a total along. One that has to go back, or far ahead, starts from a total that was noted for every 64th row.
     */
    private static final int STRIDE = 64;
    private static final int WORDS = 3;

    private final Frames frames;
    private final int count;
    private final Admission admission;
    private final List<Vector> arguments;
    private final boolean mayHaveNulls;
    private final @Nullable LongVector values;
    private final @Nullable ExactTotals totals;
    private final Buffer notes;
    private final Vector result;
    private final Cursor noting = new Cursor();
    /** Two for each piece of the frame. */
    private final Cursor[] edges;

    FrameTotal(AggregateCall call, Plan.Window plan, Frames frames, RowStore rows, int count, Arena arena) {
        boolean counts = call.function().equals("count");
        this.frames = frames;
        this.count = count;
        this.admission = new Admission(call, plan, rows, arena);
        this.arguments = call.arguments().stream().map(rows::vector).toList();
        this.mayHaveNulls = arguments.stream().anyMatch(Vector::mayHaveNulls);
        this.values = counts ? null : (LongVector) arguments.get(0);
        this.totals = counts
                ? null
                : new ExactTotals(
                        argumentType(call, plan), call.type(), call.function().equals("avg"));
        this.notes = arena.newBuffer();
        this.edges = Stream.generate(Cursor::new).limit(2L * frames.pieces()).toArray(Cursor[]::new);
        this.result = Vector.create(call.type(), arena);
        notes.ensure((count / STRIDE + 1L) * WORDS * Long.BYTES);
        noting.note();
    }

    static boolean suits(AggregateCall call, Plan.Window plan) {
        return switch (call.function()) {
            case "count" -> true;
            case "sum", "avg", "count_if" -> argumentType(call, plan).layout() == Layout.LONG;
            default -> false;
        };
    }

    private static Type argumentType(AggregateCall call, Plan.Window plan) {
        return plan.input().fields().get(call.arguments().get(0)).type();
    }

    @Override
    public boolean prepareStep() {
        if (noting.row == count) {
            return true;
        }
        int last = Math.min(count, noting.row + Batch.MAX_ROWS);
        admission.judge(noting.row, last);
        while (noting.row < last) {
            noting.advance(Math.min(last, noting.row + STRIDE));
            noting.note();
        }
        return false;
    }

    @Override
    public Column evaluate(Places places) {
        result.clear();
        Int128 total = new Int128();
        Int128 low = new Int128();
        for (int i = 0; i < places.count; i++) {
            Frame frame = frames.of(places, i);
            long seen = 0;
            long lower = 0;
            long upper = 0;
            for (int piece = 0; 2 * piece < edges.length; piece++) {
                Cursor start = edges[2 * piece];
                Cursor end = edges[2 * piece + 1];
                start.moveTo(frame.from(piece));
                end.moveTo(frame.to(piece));
                seen += end.seen - start.seen;
                lower += end.lower - start.lower;
                upper += end.upper - start.upper;
            }
            if (totals == null) {
                ((LongVector) result).append(seen);
            } else {
                total.set(upper >> Integer.SIZE, upper << Integer.SIZE).add(low.set(lower));
                totals.append(seen, total, result);
            }
        }
        return Column.flat(result);
    }

    private boolean counts(int row) {
        for (int i = 0; mayHaveNulls && i < arguments.size(); i++) {
            if (arguments.get(i).isNull(row)) {
                return false;
            }
        }
        return admission.admits(row);
    }

    /** The total of the rows before one. The halves of the values are added apart, and so cannot overflow. */
    private final class Cursor {
        int row;
        long seen;
        long lower;
        long upper;

        void moveTo(int target) {
            if (target < row || target - row > STRIDE) {
                int note = target / STRIDE;
                row = note * STRIDE;
                seen = notes.getLong(note * WORDS);
                lower = notes.getLong(note * WORDS + 1);
                upper = notes.getLong(note * WORDS + 2);
            }
            advance(target);
        }

        void advance(int target) {
            for (; row < target; row++) {
                if (counts(row)) {
                    long value = values == null ? 0 : values.get(row);
                    seen++;
                    lower += value & 0xFFFF_FFFFL;
                    upper += value >> Integer.SIZE;
                }
            }
        }

        void note() {
            if (row % STRIDE == 0) {
                notes.setLong(row / STRIDE * WORDS, seen);
                notes.setLong(row / STRIDE * WORDS + 1, lower);
                notes.setLong(row / STRIDE * WORDS + 2, upper);
            }
        }
    }
}
