package dev.tarn.internal.sql.statement;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.rel.Relation;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.typing.Calls;
import dev.tarn.internal.sql.typing.Coerce;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.aggregate.Aggregates;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.table.change.ColumnStatistics;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * The query behind ANALYZE TABLE, whose one row holds the row count and then six measures of each column.
 *
 * @param columns the places of the columns measured
 */
public record Analysis(List<Integer> columns) {
    private static final int MEASURES = 6;

    /** Nested columns and VARIANTs have no statistics, and are left out. */
    public static Analysis of(List<Field> fields, List<Integer> wanted) {
        return new Analysis(wanted.stream()
                .filter(column -> !fields.get(column).type().isNested()
                        && fields.get(column).type() != Type.Scalar.VARIANT)
                .toList());
    }

    /** Takes a scan of all of the table's columns. */
    public Relation query(Relation scan) {
        List<Expr> operands = new ArrayList<>(scan.columns());
        List<AggregateCall> calls = new ArrayList<>(List.of(call("count", List.of(), operands)));
        for (int column : columns) {
            Expr value = operands.get(column);
            Expr none = Expressions.nullOf(Type.Scalar.BIGINT);
            boolean text = value.type().layout() == Layout.BYTES;
            Expr bytes = text ? Coerce.to(Calls.function("strlen", List.of(value)), Type.Scalar.BIGINT) : none;
            calls.add(call("approx_count_distinct", List.of(value), operands));
            calls.add(call("count", List.of(value), operands));
            calls.add(call("min", List.of(text ? none : value), operands));
            calls.add(call("max", List.of(text ? none : value), operands));
            calls.add(call("avg", List.of(bytes), operands));
            calls.add(call("max", List.of(bytes), operands));
        }
        return new Relation(
                Rels.aggregate(Rels.project(scan.rel(), operands), List.of(), calls),
                calls.stream().map(AggregateCall::function).toList());
    }

    private static AggregateCall call(String function, List<Expr> arguments, List<Expr> operands) {
        Signature signature = Aggregates.resolve(function, Calls.types(arguments));
        List<Integer> places = Calls.convert(arguments, signature).stream()
                .map(argument -> Plans.place(argument, operands))
                .toList();
        return new AggregateCall(signature.name(), places, false, OptionalInt.empty(), signature.result());
    }

    /** Reads the row count from the physical values of the result. */
    public long rows(List<@Nullable Object> result) {
        return count(result.get(0));
    }

    public List<ColumnStatistics> statistics(List<@Nullable Object> result) {
        List<ColumnStatistics> statistics = new ArrayList<>();
        for (int column : columns) {
            List<@Nullable Object> measures = result.subList(1 + statistics.size() * MEASURES, result.size());
            long present = count(measures.get(1));
            Long averageBytes =
                    measures.get(4) instanceof Double average ? Long.valueOf((long) Math.ceil(average)) : null;
            statistics.add(new ColumnStatistics(
                    column,
                    Math.min(count(measures.get(0)), present),
                    rows(result) - present,
                    measures.get(2),
                    measures.get(3),
                    averageBytes,
                    (Long) measures.get(5)));
        }
        return statistics;
    }

    private static long count(@Nullable Object value) {
        return (Long) requireNonNull(value);
    }
}
