package dev.tarn.internal.vector.operator.join;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.expression.cast.Coercion;
import dev.tarn.internal.vector.expression.eval.Evaluator;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A join's condition, split into the inequalities that a {@link RangeIndex} answers and the rest.
 *
 * <p>With the build side {@code b}, {@code b.x BETWEEN p.lo AND p.hi} is one range with two bounds, and {@code p.x BETWEEN
 * b.lo AND b.hi} is two ranges with one bound each.
 *
 * @param ranges one or two, of which the second has one bound
 * @param rest over the probe columns followed by the build columns
 */
record RangeCondition(List<Range> ranges, Expr rest) {
    /** The bounds on one value of the build side. Where there are several, a NULL value fails the first. */
    record Range(List<Bound> bounds) {
        Expr value() {
            return bounds.get(0).value();
        }

        boolean nullPasses() {
            return bounds.get(0).open() == Open.VALUE;
        }

        /** Returns the order of a column of the values in which those that pass the first bound come last. */
        SortKey order(int column) {
            return new SortKey(column, !bounds.get(0).isLower(), false);
        }
    }

    /** The side whose NULL passes a bound, as in {@code ts < valid_to OR valid_to IS NULL}. */
    enum Open {
        NEITHER,
        VALUE,
        LIMIT
    }

    /**
     * The conjunct {@code value comparison limit}.
     *
     * @param value over the build columns
     * @param limit over the probe columns
     */
    record Bound(Expr conjunct, Expr value, Comparison comparison, Expr limit, Open open) {
        boolean isLower() {
            return comparison == Comparison.GREATER || comparison == Comparison.GREATER_OR_EQUAL;
        }

        boolean isStrict() {
            return comparison == Comparison.GREATER || comparison == Comparison.LESS;
        }
    }

    /** Returns nothing if no conjunct is an inequality between the two sides. */
    static Optional<RangeCondition> of(Expr condition, int probeWidth) {
        List<Expr> rest = new ArrayList<>(Exprs.conjuncts(condition));
        List<Range> found = ranges(rest.stream()
                .flatMap(conjunct -> bound(conjunct, probeWidth).stream())
                .toList());
        if (found.isEmpty()) {
            return Optional.empty();
        }
        List<Range> used = found.size() == 1
                ? found
                : List.of(found.get(0), new Range(found.get(1).bounds().subList(0, 1)));
        used.forEach(range -> range.bounds().forEach(bound -> rest.remove(bound.conjunct())));
        return Optional.of(new RangeCondition(used, rest.isEmpty() ? Expr.Literal.TRUE : Exprs.and(rest)));
    }

    /** Groups bounds by their values, and puts the value with the most bounds first. */
    private static List<Range> ranges(List<Bound> bounds) {
        Map<Expr, List<Bound>> closed = new LinkedHashMap<>();
        bounds.stream()
                .filter(bound -> bound.open() == Open.NEITHER)
                .forEach(bound -> closed.computeIfAbsent(bound.value(), first -> new ArrayList<>())
                        .add(bound));
        List<Range> open = new ArrayList<>();
        for (Bound bound : bounds) {
            List<Bound> others = closed.get(bound.value());
            if (bound.open() == Open.VALUE) {
                open.add(new Range(List.of(bound)));
            } else if (bound.open() == Open.LIMIT && others != null) {
                others.add(bound);
            }
        }
        return Stream.concat(closed.values().stream().map(Range::new), open.stream())
                .sorted(Comparator.comparingInt(range -> -range.bounds().size()))
                .toList();
    }

    private static Optional<Bound> bound(Expr conjunct, int probeWidth) {
        List<Expr> branches = conjunct instanceof Expr.Or or ? or.operands() : List.of(conjunct);
        int tested = branches.size() == 2 && branches.get(0) instanceof Expr.IsNull ? 1 : 0;
        if (branches.size() > 2 || !(branches.get(tested) instanceof Expr.Compare written) || !isInequality(written)) {
            return Optional.empty();
        }
        Expr.Compare compare = Exprs.columns(written.left()).nextSetBit(0) >= probeWidth
                ? written
                : new Expr.Compare(
                        written.comparison().mirrored(), /* left= */ written.right(), /* right= */ written.left());
        BitSet ofLimit = Exprs.columns(compare.right());
        if (Exprs.columns(compare.left()).nextSetBit(0) < probeWidth
                || ofLimit.isEmpty()
                || ofLimit.length() > probeWidth) {
            return Optional.empty();
        }
        Open open = branches.size() == 1 ? Open.NEITHER : openSide(branches.get(1 - tested), compare);
        Expr value = Exprs.remap(compare.left(), column -> column - probeWidth);
        return branches.size() == 2 && open == Open.NEITHER
                ? Optional.empty()
                : Optional.of(new Bound(conjunct, value, compare.comparison(), compare.right(), open));
    }

    private static boolean isInequality(Expr.Compare compare) {
        return compare.comparison().mirrored() != compare.comparison()
                && !compare.left().type().isNested()
                && Evaluators.isRepeatable(compare);
    }

    private static Open openSide(Expr alternative, Expr.Compare compare) {
        if (testsForNull(alternative, compare.left())) {
            return Open.VALUE;
        }
        return testsForNull(alternative, compare.right()) ? Open.LIMIT : Open.NEITHER;
    }

    private static boolean testsForNull(Expr test, Expr side) {
        return test.equals(new Expr.IsNull(side))
                || (side instanceof Expr.Cast cast
                        && Coercion.isLossless(cast.value().type(), cast.type())
                        && testsForNull(test, cast.value()));
    }

    /**
     * Evaluates a value or a limit, or returns null if that fails for some row. The join must then try its pairs, which may never
     * come to that row.
     */
    static @Nullable Column tryEvaluate(Evaluator side, Batch rows) {
        try {
            return side.evaluate(rows);
        } catch (TarnException e) {
            if (e.kind() == ErrorKind.OUT_OF_MEMORY || e.kind() == ErrorKind.CANCELLED) {
                throw e;
            }
            return null;
        }
    }
}
