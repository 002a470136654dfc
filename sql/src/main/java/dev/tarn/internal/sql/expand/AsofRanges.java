package dev.tarn.internal.sql.expand;

import dev.tarn.internal.sql.algebra.Conditions;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.Window;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.JoinKind;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.plan.WindowCall;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;

/**
 * Words an ASOF JOIN as a join on a range. For {@code l.ts >= r.ts}, a right row is the nearest until the next of its key begins:
 *
 * <pre>{@code l.ts >= r.ts AND (l.ts < next OR next IS NULL), where next = lead(r.ts) OVER (PARTITION BY key ORDER BY r.ts)}</pre>
 *
 * <p>Those are ordinary operators, so the optimizer needs no care: a filter on the right rows passes the window only if it keeps whole keys.
 *
 * <p>With any other condition on both sides, the ranges would differ for each left row. Then the nearest is chosen among all its matches.
 */
final class AsofRanges {
    private AsofRanges() {}

    /** @param condition over the left columns followed by the right */
    static RelNode join(JoinKind kind, RelNode left, RelNode right, Expr condition, SqlParserPos position) {
        int width = Rels.width(left);
        List<Expr> columns = new ArrayList<>(Rels.columns(right));
        List<Expr> ofRight = new ArrayList<>();
        List<Expr> on = new ArrayList<>();
        List<Integer> keys = new ArrayList<>();
        List<Expr.Compare> inequalities = new ArrayList<>();
        boolean ranged = true;
        for (Expr conjunct : Exprs.conjuncts(condition)) {
            Expr.Compare written = Conditions.across(conjunct, width);
            if (Expressions.readsOnly(conjunct, 0, width)) {
                on.add(conjunct);
            } else if (Expressions.readsOnly(conjunct, width, Integer.MAX_VALUE)) {
                ofRight.add(Expressions.shift(conjunct, -width));
            } else if (written != null && (Conditions.asKey(written, width) != null || isInequality(written))) {
                int place = Plans.place(Expressions.shift(written.right(), -width), columns);
                Expr.Compare test = new Expr.Compare(
                        written.comparison(),
                        written.left(),
                        new Expr.ColumnRef(width + place, written.right().type()));
                on.add(test);
                if (isInequality(test)) {
                    inequalities.add(test);
                } else {
                    keys.add(place);
                }
            } else {
                on.add(conjunct);
                ranged = false;
            }
        }
        if (inequalities.size() != 1) {
            throw SqlError.invalid(
                    position,
                    "An ASOF JOIN needs exactly one of <, <=, > and >= between its sides, and has "
                            + inequalities.size() + ".");
        }
        Expr.Compare nearest = inequalities.get(0);
        if (kind.keepsUnmatchedBuild() && !ofRight.isEmpty()) {
            // The rows that fail must still come out unmatched, so they get ranges apart from the others'.
            keys.add(columns.size());
            on.add(new Expr.ColumnRef(width + columns.size(), Type.Scalar.BOOLEAN));
            columns.add(Expressions.and(ofRight));
            ofRight.clear();
        }
        RelNode candidates = Rels.project(Rels.filter(right, ofRight), columns);
        RelNode joined = ranged
                ? byRanges(kind, left, withNext(candidates, keys, order(nearest, width)), on, nearest)
                : NumberedSides.join(
                        kind, left, candidates, pairs -> nearestMatches(Rels.filter(pairs, on), order(nearest, 0)));
        return Rels.keep(joined, width + Rels.width(right));
    }

    private static RelNode byRanges(JoinKind kind, RelNode left, RelNode ranges, List<Expr> on, Expr.Compare nearest) {
        Expr next = Expressions.shift(Util.last(Rels.columns(ranges)), Rels.width(left));
        Expr beforeNext = new Expr.Or(
                List.of(new Expr.Compare(nearest.comparison().negated(), nearest.left(), next), new Expr.IsNull(next)));
        return Rels.join(kind, left, ranges, Expressions.concat(on, List.of(beforeNext)));
    }

    /** Keeps for each left row the match that the order puts last. */
    private static RelNode nearestMatches(RelNode pairs, SortKey order) {
        int width = Rels.width(pairs);
        RelNode ranked = Rels.numberRows(
                pairs, List.of(width - 2), List.of(new SortKey(order.column(), !order.descending(), false)));
        Expr first = new Expr.Compare(Comparison.EQUAL, Util.last(Rels.columns(ranked)), Expressions.bigint(1));
        return Rels.keep(Rels.filter(ranked, List.of(first)), width);
    }

    /** Returns the order in which right rows take over from each other, for rows that lack so many of the first columns. */
    private static SortKey order(Expr.Compare nearest, int missing) {
        boolean descending =
                nearest.comparison() == Comparison.LESS || nearest.comparison() == Comparison.LESS_OR_EQUAL;
        return new SortKey(((Expr.ColumnRef) nearest.right()).index() - missing, descending, false);
    }

    private static boolean isInequality(Expr.Compare test) {
        return test.comparison().mirrored() != test.comparison();
    }

    /** Adds to each right row the value of the one that takes over from it. NULLs come last, and so leave the last range open. */
    private static RelNode withNext(RelNode rows, List<Integer> keys, SortKey order) {
        Type type = Rels.columns(rows).get(order.column()).type();
        AggregateCall lead = new AggregateCall("lead", List.of(order.column()), false, OptionalInt.empty(), type);
        return new Window(
                rows,
                keys.stream().distinct().toList(),
                List.of(order),
                List.of(new WindowCall(lead, WindowCall.Edge.PARTITION, WindowCall.Edge.CURRENT_ROW, false)));
    }
}
