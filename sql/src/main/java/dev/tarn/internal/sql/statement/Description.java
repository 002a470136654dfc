package dev.tarn.internal.sql.statement;

import dev.tarn.internal.sql.text.SqlText;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.Plan;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * What is known of a statement before it has values. A parameter has the type that its place converts it to.
 *
 * @param columns nothing unless it is a query, and can be planned without values
 * @param parameters NULL for one that may be of any type
 */
public record Description(Optional<List<Field>> columns, List<Type> parameters) {
    public static Description unknown(int parameters) {
        return new Description(Optional.empty(), Collections.nCopies(parameters, Type.Scalar.NULL));
    }

    /** Takes a statement whose markers have become parameters of the type NULL. */
    public static Description of(Statement statement, List<SqlText.Marker> markers) {
        Map<Integer, Type> bySlot = new HashMap<>();
        Statement.rowsOf(statement).ifPresent(rows -> collect(rows.plan(), bySlot));
        return new Description(
                statement instanceof Statement.Select select
                        ? Optional.of(select.rows().plan().fields())
                        : Optional.empty(),
                markers.stream()
                        .map(marker -> bySlot.getOrDefault(marker.slot(), Type.Scalar.NULL))
                        .toList());
    }

    private static void collect(Plan plan, Map<Integer, Type> bySlot) {
        plan.evaluated().forEach(expr -> collect(expr, bySlot));
        plan.inputs().forEach(input -> collect(input, bySlot));
    }

    private static void collect(Expr expr, Map<Integer, Type> bySlot) {
        if (expr instanceof Expr.Cast cast && cast.value() instanceof Expr.Parameter parameter) {
            bySlot.putIfAbsent(parameter.index(), cast.type());
        }
        expr.operands().forEach(operand -> collect(operand, bySlot));
    }
}
