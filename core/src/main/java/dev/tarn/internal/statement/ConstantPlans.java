package dev.tarn.internal.statement;

import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.cast.JavaValues;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.TableSchema;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Plans that return rows the engine already has, so that these leave by the same path as any query's. */
public final class ConstantPlans {
    private static final List<Field> DESCRIPTION = List.of(
            text("name"),
            text("type"),
            new Field("nullable", Type.Scalar.BOOLEAN),
            text("key"),
            text("comment"),
            text("default"));

    private ConstantPlans() {}

    /** Returns rows of Java values, each of its column's own class. */
    public static BoundPlan of(List<Field> fields, List<List<@Nullable Object>> rows) {
        List<List<Expr>> literals = rows.stream()
                .map(row -> IntStream.range(0, fields.size())
                        .<Expr>mapToObj(i -> new Expr.Literal(
                                JavaValues.literal(row.get(i)).value(),
                                fields.get(i).type()))
                        .toList())
                .toList();
        return new BoundPlan(new Plan.Rows(literals, fields), List.of(), List.of());
    }

    /** Returns one column of text. */
    static BoundPlan of(String column, List<String> values) {
        return of(List.of(text(column)), values.stream().map(List::<Object>of).toList());
    }

    static BoundPlan settings(Map<String, String> values) {
        return of(
                List.of(text("name"), text("value")),
                values.entrySet().stream()
                        .map(entry -> List.<Object>of(entry.getKey(), entry.getValue()))
                        .toList());
    }

    /** Returns a row for each column of a table. */
    static BoundPlan describe(TableSchema schema) {
        return of(
                DESCRIPTION,
                schema.columns().stream()
                        .map(column -> Arrays.<@Nullable Object>asList(
                                column.name(),
                                column.declaredType(),
                                column.nullable(),
                                key(schema, column.name()),
                                column.comment(),
                                column.defaultValue() == null
                                        ? null
                                        : column.defaultValue().sql()))
                        .toList());
    }

    private static @Nullable String key(TableSchema schema, String column) {
        boolean partition = schema.partitionKeys().contains(column);
        if (schema.primaryKeys().contains(column)) {
            return partition ? "primary, partition" : "primary";
        }
        return partition ? "partition" : null;
    }

    private static Field text(String name) {
        return new Field(name, Type.Scalar.VARCHAR);
    }
}
