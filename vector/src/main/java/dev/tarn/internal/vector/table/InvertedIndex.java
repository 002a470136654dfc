package dev.tarn.internal.vector.table;

import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.variant.VariantPath;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.Expr;
import java.time.ZoneOffset;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An index of the words in a text column, or in a text that lies at a path inside a column.
 *
 * @param steps none for the column itself
 */
public record InvertedIndex(
        String name,
        int column,
        List<PathStep> steps,
        @Nullable String comment) {
    public boolean hasTargetOf(InvertedIndex other) {
        return other.column == column && other.steps.equals(steps);
    }

    /** Returns what it is an index of, as SQL over a table's columns. */
    public String target(List<Field> fields, UnaryOperator<String> quoteName) {
        StringBuilder sql = new StringBuilder(quoteName.apply(fields.get(column).name()));
        Type type = fields.get(column).type();
        for (PathStep step : steps) {
            if (step instanceof PathStep.Member member) {
                Field field = ((Type.RowOf) type).fields().get(member.index());
                sql.append('.').append(quoteName.apply(field.name()));
                type = field.type();
            } else if (step instanceof PathStep.Key key) {
                sql.append(subscript(key.key()));
                type = ((Type.MapOf) type).value();
            } else {
                ((PathStep.IntoVariant) step)
                        .access()
                        .path()
                        .steps()
                        .forEach(inner -> sql.append(
                                inner instanceof VariantPath.Key key
                                        ? subscript(key.name())
                                        : "[" + ((VariantPath.Index) inner).index() + "]"));
            }
        }
        return sql.toString();
    }

    private static String subscript(Object key) {
        return "['" + key.toString().replace("'", "''") + "']";
    }

    public boolean covers(ColumnPath path) {
        return path.column() == column && path.steps().equals(steps);
    }

    /** Returns the path to its text and, if a time zone could change that, the same in another zone than UTC. */
    public List<ColumnPath> readings(List<Field> fields, Environment utc) {
        Stream<Environment> environments = steps.stream().anyMatch(PathStep.IntoVariant.class::isInstance)
                ? Stream.of(utc, utc.at(utc.now(), ZoneOffset.ofHours(1)))
                : Stream.of(utc);
        return environments
                .map(environment -> new ColumnPath(column, steps, value(fields), environment))
                .toList();
    }

    /** Returns the expression for its text, over a table's columns. */
    public Expr value(List<Field> fields) {
        Expr value = new Expr.ColumnRef(column, fields.get(column).type());
        for (PathStep step : steps) {
            if (step instanceof PathStep.Member member) {
                value = call(
                        "field",
                        value,
                        (long) member.index(),
                        ((Type.RowOf) value.type()).fields().get(member.index()).type());
            } else if (step instanceof PathStep.Key key) {
                value = new Expr.Call(
                        "subscript",
                        List.of(value, new Expr.Literal(key.key(), ((Type.MapOf) value.type()).key())),
                        ((Type.MapOf) value.type()).value());
            } else {
                for (VariantPath.Step inner :
                        ((PathStep.IntoVariant) step).access().path().steps()) {
                    value = call(
                            "subscript",
                            value,
                            inner instanceof VariantPath.Key key
                                    ? key.name()
                                    : (Object) ((VariantPath.Index) inner).index(),
                            Type.Scalar.VARIANT);
                }
                value = new Expr.Cast(value, Type.Scalar.VARCHAR, false);
            }
        }
        return value;
    }

    private static Expr call(String function, Expr value, Object argument, Type type) {
        return new Expr.Call(
                function,
                List.of(
                        value,
                        new Expr.Literal(
                                argument, argument instanceof Long ? Type.Scalar.BIGINT : Type.Scalar.VARCHAR)),
                type);
    }
}
