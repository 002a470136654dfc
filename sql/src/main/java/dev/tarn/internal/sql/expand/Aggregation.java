package dev.tarn.internal.sql.expand;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.convert.Grouping;
import dev.tarn.internal.sql.rel.Expand;
import dev.tarn.internal.sql.rel.Leaf;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.typing.Calls;
import dev.tarn.internal.sql.typing.Comparables;
import dev.tarn.internal.sql.validate.AggregateFunction;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.cast.Coercion;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.aggregate.Aggregates;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.OptionalInt;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;

/**
 * Expands GROUP BY.
 *
 * <p>For grouping sets, each row is repeated once per set, with NULL in place of the keys that the set lacks and with
 * the set's number as one more key. One ordinary aggregation then serves all the sets.
 */
final class Aggregation {
    private final RelNode input;
    private final List<Expr> columns;

    /** What each column of the input computes. */
    private final List<Expr> computed;

    Aggregation(RelNode input) {
        this.input = input;
        this.computed = input instanceof Project project ? RelParts.expressions(project) : Rels.columns(input);
        this.columns = new ArrayList<>(Rels.columns(input));
    }

    RelNode expand(Grouping aggregate) {
        List<AggregateCall> calls = aggregate.getAggCallList().stream()
                .filter(call -> !isGrouping(call))
                .map(this::type)
                .toList();
        List<Integer> keys = aggregate.getGroupSet().asList();
        keys.forEach(key -> columns.set(key, Comparables.normal(columns.get(key), "a key of GROUP BY or DISTINCT")));
        RelNode rows = Rels.project(input, columns);
        List<ImmutableBitSet> sets = aggregate.sets();
        RelNode grouped = sets.size() == 1 ? Rels.aggregate(rows, keys, calls) : bySets(rows, keys, sets, calls);

        List<Expr> results = Rels.columns(grouped);
        Iterator<Expr> values = Util.last(results, calls.size()).iterator();
        List<Expr> outputs = new ArrayList<>(results.subList(0, keys.size()));
        for (var call : aggregate.getAggCallList()) {
            outputs.add(
                    isGrouping(call)
                            ? grouping(call, aggregate, new Expr.ColumnRef(keys.size(), Type.Scalar.BIGINT))
                            : values.next());
        }
        return Rels.project(grouped, outputs);
    }

    private static AggregateFunction function(org.apache.calcite.rel.core.AggregateCall call) {
        return (AggregateFunction) call.getAggregation();
    }

    private static boolean isGrouping(org.apache.calcite.rel.core.AggregateCall call) {
        return function(call).function().equals(AggregateFunction.GROUPING);
    }

    private AggregateCall type(org.apache.calcite.rel.core.AggregateCall call) {
        AggregateFunction function = function(call);
        List<Integer> operands = Util.skipLast(call.getArgList(), function.isFiltered() ? 1 : 0);
        List<Integer> written = Util.skipLast(operands, function.order().size());
        List<Expr> values = written.stream().map(columns::get).toList();
        Signature signature = function.resolve(
                Calls.types(call.getArgList().stream().map(columns::get).toList()));
        if (CorrelationParameters.aggregatesOuterRows(Expressions.substitute(values, computed))) {
            throw SqlError.unsupported(function.position(), "An aggregate over only the columns of an outer query");
        }
        List<Expr> comparable = Comparables.arguments(signature.name(), call.isDistinct(), values);
        List<Integer> arguments = Calls.convert(comparable, signature).stream()
                .map(value -> Plans.place(value, columns))
                .toList();
        List<SortKey> order = new ArrayList<>();
        for (int key : Util.skip(operands, written.size())) {
            if (call.isDistinct() && !written.contains(key)) {
                throw SqlError.invalid(
                        function.position(), "With DISTINCT, an aggregate may be ordered only by its arguments.");
            }
            if (call.isDistinct()) {
                Coercion.checkComparable(columns.get(key).type(), "the order of an aggregate with DISTINCT");
            }
            int column = Plans.place(Comparables.sortKey(columns.get(key), "sorted"), columns);
            order.add(function.order().get(order.size()).on(column));
        }
        OptionalInt filter = function.isFiltered() ? OptionalInt.of(Util.last(call.getArgList())) : OptionalInt.empty();
        return new AggregateCall(signature.name(), arguments, call.isDistinct(), filter, order, signature.result());
    }

    /** Returns the keys, the number of the set, and the results. */
    private static RelNode bySets(
            RelNode rows, List<Integer> keys, List<ImmutableBitSet> sets, List<AggregateCall> calls) {
        List<Expr> columns = Rels.columns(rows);
        List<Field> fields = new ArrayList<>(Rels.fields(rows));
        keys.forEach(key -> fields.add(fields.get(key)));
        fields.add(new Field("set", Type.Scalar.BIGINT));
        fields.add(new Field("real", Type.Scalar.BOOLEAN));

        // An empty set has a result even without rows, so it gets one that every call is made to pass over.
        List<Expr> nulls = columns.stream()
                .map(column -> Expressions.nullOf(column.type()))
                .toList();
        List<List<Expr>> copies = new ArrayList<>();
        List<List<Expr>> seeds = new ArrayList<>();
        for (ImmutableBitSet set : sets) {
            List<Expr> setKeys = Expressions.concat(
                    keys.stream()
                            .map(key -> (set.get(key) ? columns : nulls).get(key))
                            .toList(),
                    List.of(Expressions.bigint(copies.size())));
            copies.add(Expressions.concat(Expressions.concat(columns, setKeys), List.of(Expr.Literal.TRUE)));
            if (set.isEmpty()) {
                seeds.add(Expressions.concat(
                        Expressions.concat(nulls, setKeys), List.of(Expressions.nullOf(Type.Scalar.BOOLEAN))));
            }
        }
        RelNode expanded = new Expand(rows, copies, fields);
        int real = fields.size() - 1;
        List<Integer> allKeys = Plans.range(columns.size(), real);
        if (seeds.isEmpty()) {
            return Rels.aggregate(expanded, allKeys, calls);
        }
        List<AggregateCall> filtered = calls.stream()
                .map(call -> call.filter().isPresent() || ignoresNulls(call)
                        ? call
                        : new AggregateCall(
                                call.function(),
                                call.arguments(),
                                call.distinct(),
                                OptionalInt.of(real),
                                call.order(),
                                call.type()))
                .toList();
        return Rels.aggregate(
                Rels.unionAll(List.of(expanded, new Leaf(rows.getCluster(), new Plan.Rows(seeds, fields)))),
                allKeys,
                filtered);
    }

    /** Such a call passes over a row of NULLs by itself. A filter would only slow it, and keep DISTINCT from being split off. */
    private static boolean ignoresNulls(AggregateCall call) {
        return !call.arguments().isEmpty()
                && Aggregates.combiner(call.function()).isPresent();
    }

    /** Gives a bit for each argument of {@code grouping(…)} that the row's set lacks, with the last one lowest. */
    private static Expr grouping(org.apache.calcite.rel.core.AggregateCall call, Grouping aggregate, Expr setNumber) {
        List<Integer> keys = call.getArgList();
        if (keys.isEmpty() || keys.size() >= Long.SIZE || !keys.stream().allMatch(aggregate.getGroupSet()::get)) {
            throw SqlError.invalid(function(call).position(), "grouping takes 1 to 63 of the keys of GROUP BY.");
        }
        List<Expr> operands = new ArrayList<>();
        for (ImmutableBitSet set : aggregate.sets()) {
            long bits = 0;
            for (int key : keys) {
                bits = bits << 1 | (set.get(key) ? 0 : 1);
            }
            operands.add(new Expr.Compare(Comparison.EQUAL, setNumber, Expressions.bigint(operands.size() / 2)));
            operands.add(Expressions.bigint(bits));
        }
        // The last set needs no test.
        operands.remove(operands.size() - 2);
        return operands.size() == 1 ? operands.get(0) : new Expr.Case(operands, Type.Scalar.BIGINT);
    }
}
