package dev.tarn.internal.sql.typing;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Types the calls that take a constant array of texts: the names of groups, the fields of a time, or the formats to try. */
public final class TextLists {
    private static final Type TEXTS = new Type.ArrayOf(Type.Scalar.VARCHAR);

    private TextLists() {}

    /** Returns which argument of a function may be such an array, or -1. */
    public static int placeIn(String function) {
        return switch (function) {
            case "date_part", "datepart" -> 0;
            case "strptime", "try_strptime" -> 1;
            case "regexp_extract", "regexp_extract_all" -> 2;
            default -> -1;
        };
    }

    /** Turns an array of quoted texts into one literal, and leaves all else as it is. */
    public static Expr asLiteral(Expr value) {
        if (!(value instanceof Expr.Call call
                && call.function().equals("array")
                && call.type().equals(TEXTS))) {
            return value;
        }
        List<Object> texts = new ArrayList<>();
        for (Expr element : call.operands()) {
            if (!(element instanceof Expr.Literal literal && literal.value() instanceof Bytes text)) {
                return value;
            }
            texts.add(text);
        }
        return new Expr.Literal(List.copyOf(texts), TEXTS);
    }

    /** Returns whether a call is short for one call with each of the texts. */
    static boolean isShorthand(String function, List<Expr> arguments) {
        return !texts(function, arguments).isEmpty();
    }

    static Expr expand(String function, List<Expr> arguments) {
        List<Expr> texts = texts(function, arguments);
        return placeIn(function) == 0
                ? fields(texts, arguments.get(1))
                : firstReading(function, arguments.get(0), texts);
    }

    private static List<Expr> texts(String function, List<Expr> arguments) {
        int place = placeIn(function);
        return arguments.size() == 2
                        && (place == 0 || place == 1)
                        && arguments.get(place) instanceof Expr.Literal literal
                        && literal.type().equals(TEXTS)
                        && literal.value() instanceof List<?> texts
                ? texts.stream()
                        .<Expr>map(text -> new Expr.Literal(text, Type.Scalar.VARCHAR))
                        .toList()
                : List.of();
    }

    private static Expr fields(List<Expr> names, Expr time) {
        List<Expr> members = new ArrayList<>();
        for (Expr name : names) {
            members.add(name);
            members.add(Calls.function("date_part", List.of(name, time)));
        }
        Expr row = Calls.function("named_struct", members);
        return new Expr.Case(List.of(new Expr.IsNull(time), Expressions.nullOf(row.type()), row), row.type());
    }

    /** Only the last format may fail. */
    private static Expr firstReading(String function, Expr text, List<Expr> formats) {
        return Calls.function(
                "coalesce",
                IntStream.range(0, formats.size())
                        .mapToObj(i -> Calls.function(
                                i < formats.size() - 1 ? "try_strptime" : function, List.of(text, formats.get(i))))
                        .toList());
    }
}
