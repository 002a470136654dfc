package dev.tarn.internal.vector.operator.window;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Int128;
import dev.tarn.internal.vector.function.aggregate.fold.ExactTotals;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.WindowCall;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** The aggregates that follow from how often each value is in the frame, and are kept up to date as rows enter and leave it. */
abstract class SlidingAggregate implements WindowFunction, FrameValues.Listener {
    final FrameValues values;
    final Vector argument;
    final Vector result;
    private final Frames frames;

    /** What each of them is made from. */
    private record Parts(AggregateCall call, FrameValues values, Frames frames, RowStore rows, Arena arena) {}

    private SlidingAggregate(Parts parts) {
        this.values = parts.values();
        this.frames = parts.frames();
        this.argument = parts.rows().vector(parts.call().arguments().get(0));
        this.result = Vector.create(parts.call().type(), parts.arena());
    }

    static boolean suits(WindowCall window, Plan.Window plan) {
        AggregateCall call = window.call();
        return switch (call.function()) {
            case "mode", "entropy" -> !call.distinct() && call.order().isEmpty();
            case "count" -> !Admission.serves(window);
            case "sum", "avg" ->
                !Admission.serves(window)
                        && call.order().isEmpty()
                        && argumentType(call, plan).layout() != Layout.INT128;
            default -> false;
        };
    }

    static WindowFunction create(
            AggregateCall call, Plan.Window plan, Frames frames, RowStore rows, int count, Arena arena) {
        Parts parts = new Parts(call, new FrameValues(call, false, plan, rows, count, arena), frames, rows, arena);
        Type type = argumentType(call, plan);
        boolean mean = call.function().equals("avg");
        return switch (call.function()) {
            case "mode" -> new Mode(parts);
            case "entropy" -> new Entropy(parts);
            case "count" -> new ExactTotal(parts, null);
            default ->
                type.layout() == Layout.DOUBLE
                        ? new DoubleTotal(parts, mean)
                        : new ExactTotal(parts, new ExactTotals(type, call.type(), mean));
        };
    }

    private static Type argumentType(AggregateCall call, Plan.Window plan) {
        return plan.input().fields().get(call.arguments().get(0)).type();
    }

    abstract void appendResult();

    @Override
    public final boolean prepareStep() {
        return values.prepareStep();
    }

    @Override
    public final Column evaluate(Places places) {
        result.clear();
        for (int i = 0; i < places.count; i++) {
            values.moveTo(frames.of(places, i), this);
            appendResult();
        }
        return Column.flat(result);
    }

    /** Returns 1 for a value that has just entered the frame, -1 for one that has left it, and else 0. */
    final int entered(int value, int countBefore) {
        return Integer.signum(values.count(value)) - Integer.signum(countBefore);
    }

    /** A word for each value, at first zero, in a binary tree that combines them. Unlike a running sum, it collects no rounding errors. */
    private static final class Tree {
        private final FrameValues values;
        private final LongBinaryOperator combine;
        private final LongVector nodes;

        Tree(Parts parts, LongBinaryOperator combine) {
            this.values = parts.values();
            this.combine = combine;
            this.nodes = new LongVector(parts.arena());
        }

        static Tree ofSums(Parts parts) {
            return new Tree(
                    parts,
                    (a, b) -> Double.doubleToRawLongBits(Double.longBitsToDouble(a) + Double.longBitsToDouble(b)));
        }

        void set(int value, long word) {
            while (nodes.size() < 2L * values.size()) {
                nodes.append(0);
            }
            int node = values.size() + value;
            nodes.set(node, word);
            for (node >>= 1; node > 0; node >>= 1) {
                nodes.set(node, combine.applyAsLong(nodes.get(2 * node), nodes.get(2 * node + 1)));
            }
        }

        long root() {
            return nodes.size() == 0 ? 0 : nodes.get(1);
        }
    }

    /** A value's word is its count, above a number that is the higher the earlier it comes. */
    private static final class Mode extends SlidingAggregate {
        private final Tree best;

        Mode(Parts parts) {
            super(parts);
            this.best = new Tree(parts, Math::max);
        }

        @Override
        public void changed(int value, int countBefore, int firstBefore) {
            best.set(value, (long) values.count(value) << Integer.SIZE | (Integer.MAX_VALUE - values.first(value)));
        }

        @Override
        void appendResult() {
            if (best.root() >> Integer.SIZE == 0) {
                result.appendNull();
            } else {
                result.append(argument, Integer.MAX_VALUE - (int) best.root());
            }
        }
    }

    /** Of n rows, it is {@code log n - sum(count * log count) / n}. */
    private static final class Entropy extends SlidingAggregate {
        private final Tree terms;
        private int rows;
        private int different;

        Entropy(Parts parts) {
            super(parts);
            this.terms = Tree.ofSums(parts);
        }

        @Override
        public void changed(int value, int countBefore, int firstBefore) {
            int count = values.count(value);
            rows += count - countBefore;
            different += entered(value, countBefore);
            terms.set(value, Double.doubleToRawLongBits(count * Math.log(Math.max(1, count))));
        }

        @Override
        void appendResult() {
            double nats = Math.log(rows) - Double.longBitsToDouble(terms.root()) / rows;
            ((DoubleVector) result).append(different < 2 ? 0 : nats / Math.log(2));
        }
    }

    /** The count of the different values, or given a way to make it, their exact sum or mean. */
    private static final class ExactTotal extends SlidingAggregate {
        private final @Nullable ExactTotals totals;
        private final Int128 total = new Int128();
        private final Int128 low = new Int128();
        private long different;
        /** The halves of the values are added apart, and so cannot overflow. */
        private long lower;

        private long upper;

        ExactTotal(Parts parts, @Nullable ExactTotals totals) {
            super(parts);
            this.totals = totals;
        }

        @Override
        public void changed(int value, int countBefore, int firstBefore) {
            int sign = entered(value, countBefore);
            different += sign;
            if (totals != null) {
                long number = ((LongVector) argument).get(values.first(value));
                lower += sign * (number & 0xFFFF_FFFFL);
                upper += sign * (number >> Integer.SIZE);
            }
        }

        @Override
        void appendResult() {
            if (totals == null) {
                ((LongVector) result).append(different);
            } else {
                total.set(upper >> Integer.SIZE, upper << Integer.SIZE).add(low.set(lower));
                totals.append(different, total, result);
            }
        }
    }

    /** The sum or mean of the different values, in floating point. */
    private static final class DoubleTotal extends SlidingAggregate {
        private final boolean mean;
        private final Tree terms;
        private int different;

        DoubleTotal(Parts parts, boolean mean) {
            super(parts);
            this.mean = mean;
            this.terms = Tree.ofSums(parts);
        }

        @Override
        public void changed(int value, int countBefore, int firstBefore) {
            int sign = entered(value, countBefore);
            different += sign;
            if (sign != 0) {
                double term = sign < 0 ? 0 : ((DoubleVector) argument).get(values.first(value));
                terms.set(value, Double.doubleToRawLongBits(term));
            }
        }

        @Override
        void appendResult() {
            if (different == 0) {
                result.appendNull();
            } else {
                ((DoubleVector) result).append(Double.longBitsToDouble(terms.root()) / (mean ? different : 1));
            }
        }
    }
}
