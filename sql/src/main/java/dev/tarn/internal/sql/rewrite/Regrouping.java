package dev.tarn.internal.sql.rewrite;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.typing.Calls;
import dev.tarn.internal.sql.typing.Coerce;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.aggregate.Aggregates;
import dev.tarn.internal.vector.plan.AggregateCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.util.Util;

/**
 * Computes an aggregation from a view that has its rows, one by one or in finer groups.
 *
 * <p>A view of {@code count(*)} by day and os answers {@code count(*)} by day as the sum of its counts. The rule is that each of the
 * query's keys can be had from the view's, and each of its aggregates from the view's results for parts of a group.
 */
final class Regrouping {
    /** These give the same for a value however often it comes. */
    private static final Set<String> BLIND_TO_COPIES =
            Set.of("min", "max", "bool_and", "bool_or", "bitmap_union", "bitmap_union_count");

    private final Aggregate query;
    private final Containment match;
    private final Map<Measure, Expr> stored = new HashMap<>();
    private final List<Expr> inputs = new ArrayList<>();
    private final List<AggregateCall> calls = new ArrayList<>();
    private final List<Expr> results = new ArrayList<>();
    private List<Expr> residue = List.of();
    private Rows rows = Rows.DETAILS;
    private boolean needsFreshRows;

    /** What the view's rows are to the query. */
    private enum Rows {
        /** Its very input. */
        DETAILS,
        /** Groups, of which the query may put several together. */
        GROUPS,
        /** Groups that the query keeps apart. */
        SAME_GROUPS,
        /** The one row of a view without GROUP BY. */
        TOTAL
    }

    private Regrouping(Aggregate query, Containment match) {
        this.query = query;
        this.match = match;
    }

    /** Takes plans that number their tables alike, and whose constants are folded. */
    static Optional<Regrouping> of(Aggregate query, RelNode view, UnaryOperator<Expr> folding) {
        QueryBlock.Numbering numbering = new QueryBlock.Numbering();
        QueryBlock input = numbering.flatten(query.getInput());
        QueryBlock top = numbering.flatten(view);
        List<Expr> columns = Rels.columns(view);
        Optional<Regrouping> fromDetails = Containment.of(input, top, folding).map(match -> {
            IntStream.range(0, columns.size())
                    .forEach(i -> match.store(top.outputs().get(i), columns.get(i)));
            return new Regrouping(query, match);
        });
        return fromDetails
                .or(() -> fromGroups(query, input, view, numbering, folding))
                .filter(found -> found.plan(input));
    }

    private static Optional<Regrouping> fromGroups(
            Aggregate query,
            QueryBlock input,
            RelNode view,
            QueryBlock.Numbering numbering,
            UnaryOperator<Expr> folding) {
        if (!(RelParts.belowProjection(view) instanceof Aggregate grouped)
                || RelParts.keys(grouped).stream()
                        .anyMatch(key -> isFloating(
                                Rels.fields(grouped.getInput()).get(key).type()))) {
            return Optional.empty();
        }
        QueryBlock viewInput = numbering.flatten(grouped.getInput());
        return Containment.of(input, viewInput, folding).map(match -> {
            Regrouping regrouping = new Regrouping(query, match);
            regrouping.takeGroups(view, grouped, viewInput, input);
            return regrouping;
        });
    }

    /** As a key, such a type puts 0.0 and -0.0 in one group, and an expression on the key could have told them apart. */
    private static boolean isFloating(Type type) {
        return type == Type.Scalar.DOUBLE || type == Type.Scalar.FLOAT;
    }

    private void takeGroups(RelNode view, Aggregate grouped, QueryBlock viewInput, QueryBlock input) {
        List<Expr> viewKeys = keysOf(grouped, viewInput);
        List<Expr> outputs = RelParts.outputs(view);
        for (int i = 0; i < outputs.size(); i++) {
            Expr column = new Expr.ColumnRef(i, outputs.get(i).type());
            if (Expressions.readsOnly(outputs.get(i), 0, viewKeys.size())) {
                match.store(Expressions.substitute(outputs.get(i), viewKeys), column);
            } else if (outputs.get(i) instanceof Expr.ColumnRef result) {
                Measure.of(RelParts.calls(grouped).get(result.index() - viewKeys.size()), viewInput, match)
                        .ifPresent(measure -> stored.put(measure, column));
            }
        }
        List<Expr> queryKeys = keysOf(query, input);
        needsFreshRows = viewKeys.stream().anyMatch(key -> !queryKeys.contains(key) && mayFail(key));
        if (viewKeys.isEmpty()) {
            rows = Rows.TOTAL;
        } else {
            rows = viewKeys.stream().allMatch(key -> queryKeys.contains(key) || match.fixes(key))
                    ? Rows.SAME_GROUPS
                    : Rows.GROUPS;
        }
    }

    private static boolean mayFail(Expr expr) {
        return Expressions.contains(expr, node -> Evaluators.mayFail(node) && !coarsens(node));
    }

    /**
     * The usual ways to make a key of a time take any value, once a refresh has shown that their constants are sound. Only the very
     * ends of the 580,000 years that a timestamp spans are beyond them.
     */
    private static boolean coarsens(Expr node) {
        if (node instanceof Expr.Cast cast) {
            return cast.type() instanceof Type.Timestamp target
                    && !target.countsNanos()
                    && (cast.value().type() instanceof Type.Timestamp
                            || cast.value().type() == Type.Scalar.DATE);
        }
        return node instanceof Expr.Call call
                && switch (call.function()) {
                    case "date_trunc", "date_part", "time_bucket", "timezone" ->
                        call.operands().get(0) instanceof Expr.Literal
                                && !(call.type() instanceof Type.Timestamp time && time.countsNanos());
                    case "//", "div" ->
                        call.type().isInteger()
                                && call.operands().get(1) instanceof Expr.Literal divisor
                                && divisor.value() instanceof Long value
                                && value > 0
                                && divisor.type().isInteger();
                    default -> false;
                };
    }

    private List<Expr> keysOf(Aggregate aggregate, QueryBlock input) {
        return RelParts.keys(aggregate).stream()
                .map(input.outputs()::get)
                .map(match::spell)
                .toList();
    }

    /** Returns false if the view lacks something. */
    private boolean plan(QueryBlock input) {
        Optional<List<Expr>> keys = match.restate(keysOf(query, input));
        Optional<List<Expr>> conditions = match.residue();
        // A total is there even if no row is, so nothing may group or filter it.
        if (keys.isEmpty()
                || conditions.isEmpty()
                || (rows == Rows.TOTAL
                        && !(keys.get().isEmpty() && conditions.get().isEmpty()))) {
            return false;
        }
        residue = conditions.get();
        for (Expr key : keys.get()) {
            results.add(new Expr.ColumnRef(inputs.size(), key.type()));
            inputs.add(key);
        }
        for (AggregateCall call : RelParts.calls(query)) {
            Optional<Expr> result = Measure.of(call, input, match).flatMap(this::compute);
            if (result.isEmpty()) {
                return false;
            }
            results.add(Coerce.to(result.get(), call.type()));
        }
        return true;
    }

    private Optional<Expr> compute(Measure measure) {
        return rolledUp(measure).or(() -> fromKeys(measure)).or(() -> fromOthers(measure));
    }

    private Optional<Expr> rolledUp(Measure measure) {
        Expr column = stored.get(measure);
        if (column == null) {
            return Optional.empty();
        }
        boolean apart = rows != Rows.GROUPS;
        if (measure.function().equals("count") && (apart || !measure.distinct())) {
            Expr sum = Coerce.to(add("sum", column), Type.Scalar.BIGINT);
            return Optional.of(new Expr.Coalesce(List.of(sum, Expressions.bigint(0)), Type.Scalar.BIGINT));
        }
        // Without keys, the query has a result even if it finds no group.
        if (rows == Rows.TOTAL || (apart && !RelParts.keys(query).isEmpty())) {
            return Optional.of(add("first", column));
        }
        return Aggregates.combiner(measure.function())
                .filter(any -> !measure.distinct())
                .map(combiner -> add(combiner, column));
    }

    private Optional<Expr> fromKeys(Measure measure) {
        boolean possible = rows == Rows.DETAILS
                || (rows != Rows.TOTAL && (measure.distinct() || BLIND_TO_COPIES.contains(measure.function())));
        return match.restate(Expressions.concat(measure.arguments(), List.of(measure.filter())))
                .filter(any -> possible)
                .map(operands ->
                        add(measure.function(), Util.skipLast(operands), measure.distinct(), Util.last(operands)));
    }

    private Optional<Expr> fromOthers(Measure measure) {
        Type argument =
                measure.arguments().size() == 1 ? measure.arguments().get(0).type() : Type.Scalar.NULL;
        if (measure.function().equals("avg") && !measure.distinct() && argument.isNumeric()) {
            return rolledUp(measure.as("sum"))
                    .flatMap(sum -> rolledUp(measure.as("count"))
                            .map(count -> Calls.function(
                                    "/",
                                    List.of(
                                            Coerce.to(sum, Type.Scalar.DOUBLE),
                                            Coerce.to(count, Type.Scalar.DOUBLE)))));
        }
        Measure union = null;
        if (measure.function().equals("bitmap_union_count")) {
            union = measure.as("bitmap_union");
        } else if (measure.function().equals("count") && measure.distinct() && argument.isInteger()) {
            union = measure.ofBitmaps("bitmap_union");
            needsFreshRows = true;
        }
        return Optional.ofNullable(union).map(stored::get).map(bitmaps -> add("bitmap_union_count", bitmaps));
    }

    private Expr add(String function, Expr argument) {
        return add(function, List.of(argument), false, Expr.Literal.TRUE);
    }

    /** Adds a call to the new aggregation, and returns its result. */
    private Expr add(String function, List<Expr> arguments, boolean distinct, Expr filter) {
        Signature signature = Aggregates.resolve(function, Calls.types(arguments));
        calls.add(new AggregateCall(
                function,
                Calls.convert(arguments, signature).stream()
                        .map(argument -> Plans.place(argument, inputs))
                        .toList(),
                distinct,
                filter.equals(Expr.Literal.TRUE) ? OptionalInt.empty() : OptionalInt.of(Plans.place(filter, inputs)),
                signature.result()));
        return new Expr.ColumnRef(RelParts.keys(query).size() + calls.size() - 1, signature.result());
    }

    /** Returns the conditions that the view's rows must meet. */
    List<Expr> residue() {
        return residue;
    }

    /**
     * Returns whether the view's own query might fail where this one does not: a bitmap refuses negative numbers, and a key
     * that only the view has may overflow, or fail on text that does not fit.
     */
    boolean needsFreshRows() {
        return needsFreshRows;
    }

    /** Returns a plan with the query's rows, given one with the view's. */
    RelNode over(RelNode viewRows) {
        RelNode input = Rels.project(Rels.filter(viewRows, residue), inputs);
        return Rels.project(
                Rels.aggregate(input, Plans.range(0, RelParts.keys(query).size()), calls), results);
    }
}
