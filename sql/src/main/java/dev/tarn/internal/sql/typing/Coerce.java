package dev.tarn.internal.sql.typing;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.cast.CheckedType;
import dev.tarn.internal.vector.expression.cast.Coercion;
import dev.tarn.internal.vector.expression.cast.JsonConversion;
import dev.tarn.internal.vector.plan.Plan;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Brings expressions to the types that are wanted of them. */
public final class Coerce {
    private Coerce() {}

    public static Expr to(Expr value, Type type) {
        return to(value, type, false);
    }

    /** Types CAST or, with {@code orNull}, TRY_CAST. */
    public static Expr to(Expr value, Type type, boolean orNull) {
        if (value.type().equals(type)) {
            return value;
        }
        if (!Coercion.isCastable(value.type(), type) && !JsonConversion.applies(value.type(), type)) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT, value.type() + " cannot be converted to " + type + ".");
        }
        if (value instanceof Expr.Literal literal
                && (literal.value() == null || (type.isInteger() && Coercion.isLossless(value.type(), type)))) {
            return new Expr.Literal(literal.value(), type);
        }
        return new Expr.Cast(value, type, orNull);
    }

    /** Types a cast that has {@link CheckedCasts checks}. */
    public static Expr toChecked(Expr value, Type type, String checks, boolean orNull) {
        if (!type.isNested() && !CheckedType.valueOf(checks).takes(value.type())) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT, value.type() + " cannot be converted to " + checks + ".");
        }
        boolean castFirst = type.isNested() || value.type() == Scalar.VARIANT || value.type() == Scalar.NULL;
        return new Expr.Call(
                orNull ? "try_checked_cast" : "checked_cast",
                List.of(castFirst ? to(value, type, orNull) : value, Literals.text(checks)),
                type);
    }

    /** Converts a value that is written to a column. Unlike CAST, it drops no member of a ROW. */
    public static Expr toColumn(Expr value, Field column) {
        Optional<String> dropped = Coercion.droppedMember(value.type(), column.type());
        if (dropped.isPresent() || !Coercion.isCastable(value.type(), column.type())) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "The column '%s' is %s, and cannot take %s.%s"
                            .formatted(
                                    column.name(),
                                    column.type(),
                                    value.type(),
                                    dropped.map(member -> " It has no place for the member '" + member
                                                    + "'. Members match by name; ROW(…) fills them all by position.")
                                            .orElse("")));
        }
        return to(value, column.type());
    }

    /** Converts what stands in WHERE, WHEN and the like. */
    public static Expr condition(Expr value) {
        if (!Coercion.isCastable(value.type(), Scalar.BOOLEAN)) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT, "A condition must be BOOLEAN, not " + value.type() + ".");
        }
        return to(value, Scalar.BOOLEAN);
    }

    /** Converts the branches of a CASE to one type. Quoted text is read as whatever the others are. */
    public static List<Expr> unify(List<Expr> values, String where) {
        Type type = unifiedType(values, where);
        return values.stream().map(value -> to(value, type)).toList();
    }

    private static Type unifiedType(List<Expr> values, String where) {
        List<Type> types = values.stream()
                .filter(value -> !isQuotedText(value))
                .map(Expr::type)
                .distinct()
                .toList();
        Type common = Coercion.common(types).orElseThrow(() -> mismatch(types, where));
        if (common instanceof Type.Timestamp timestamp && values.stream().anyMatch(Coerce::isQuotedText)) {
            return withRoomForText(timestamp, values);
        }
        return common == Scalar.NULL && values.stream().anyMatch(Coerce::isQuotedText) ? Scalar.VARCHAR : common;
    }

    /** Text may be finer than the timestamps that it meets, and must not be cut to them. */
    static Type withRoomForText(Type.Timestamp type, List<Expr> values) {
        boolean nanos = values.stream()
                .anyMatch(value -> value instanceof Expr.Literal literal && Literals.spellsNanos(literal));
        return new Type.Timestamp(Math.max(type.precision(), nanos ? 9 : 6), type.zoned());
    }

    /** Returns the type of a column of UNION, where anything may give way to text. */
    public static Type columnType(List<Type> types, String where) {
        return Coercion.common(types)
                .or(() -> types.stream().filter(Scalar.VARCHAR::equals).findAny())
                .orElseThrow(() -> mismatch(types, where));
    }

    /** Types VALUES, whose rows have one width. The cells of a column meet as the branches of a CASE do. */
    public static Plan rows(List<List<Expr>> rows) {
        List<Field> fields = IntStream.range(0, rows.get(0).size())
                .mapToObj(column -> new Field(
                        "col" + column,
                        unifiedType(rows.stream().map(row -> row.get(column)).toList(), "VALUES")))
                .toList();
        return new Plan.Rows(rows.stream().map(row -> row(row, fields)).toList(), fields);
    }

    /** Converts each value to the type of a field. */
    public static List<Expr> row(List<Expr> values, List<Field> fields) {
        return IntStream.range(0, fields.size())
                .mapToObj(i -> to(values.get(i), fields.get(i).type()))
                .toList();
    }

    static boolean isQuotedText(Expr value) {
        return value.type() == Scalar.VARCHAR
                && (value instanceof Expr.Literal
                        || (value instanceof Expr.Parameter parameter && parameter.index() >= 0));
    }

    static TarnException mismatch(List<Type> types, String where) {
        String names = types.stream()
                .filter(type -> type != Scalar.NULL)
                .distinct()
                .limit(5)
                .map(Type::toString)
                .collect(Collectors.joining(" and "));
        return new TarnException(
                ErrorKind.INVALID_STATEMENT, names + " cannot be mixed in " + where + ". A CAST may help.");
    }
}
