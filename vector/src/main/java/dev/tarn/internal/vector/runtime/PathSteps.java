package dev.tarn.internal.vector.runtime;

import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.variant.VariantPath;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.cast.VariantAccess;
import dev.tarn.internal.vector.table.PathStep;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Recognises the expressions that only step into a column. Their parameters must have been bound. */
public final class PathSteps {
    private PathSteps() {}

    /** Returns the steps from a column to an expression's value, none for the column itself, or null if it does more than step. */
    public static @Nullable List<PathStep> of(Expr expr) {
        if (expr instanceof Expr.ColumnRef) {
            return List.of();
        }
        if (!looksInside(expr)) {
            return null;
        }
        VariantAccess.Match match = VariantAccess.match(expr);
        if (match != null) {
            return extend(match.source(), new PathStep.IntoVariant(match.access()));
        }
        VariantPath tested = VariantAccess.pathTested(expr);
        if (tested != null) {
            return extend(expr.operands().get(0), new PathStep.Exists(tested));
        }
        PathStep last = expr instanceof Expr.Call call && call.body() == null ? step(call) : null;
        return last == null ? null : extend(expr.operands().get(0), last);
    }

    private static @Nullable List<PathStep> extend(Expr source, PathStep last) {
        List<PathStep> first = of(source);
        return first == null || first.stream().anyMatch(PathStep.IntoVariant.class::isInstance)
                ? null
                : Stream.concat(first.stream(), Stream.of(last)).toList();
    }

    /** Returns whether an expression may have a step in it. This is quick, and needs no parameters. */
    static boolean mayOccurIn(Expr expr) {
        return looksInside(expr) || expr.operands().stream().anyMatch(PathSteps::mayOccurIn);
    }

    private static boolean looksInside(Expr expr) {
        Type first = expr.operands().isEmpty() ? null : expr.operands().get(0).type();
        return first != null && (first.isNested() || first == Type.Scalar.VARIANT);
    }

    private static @Nullable PathStep step(Expr.Call call) {
        List<Expr> operands = call.operands();
        Type type = operands.get(0).type();
        if (!type.isNested()) {
            return null;
        }
        if (operands.size() == 1) {
            return switch (call.function()) {
                case "cardinality", "length" -> new PathStep.Size();
                case "map_keys" -> new PathStep.Side(0);
                case "map_values" -> new PathStep.Side(1);
                default -> null;
            };
        }
        Object argument = operands.get(1) instanceof Expr.Literal literal
                        && !literal.type().isNested()
                ? literal.value()
                : null;
        if (argument == null) {
            return null;
        }
        return switch (call.function()) {
            case "field" -> member((Type.RowOf) type, argument);
            case "subscript" -> type instanceof Type.MapOf ? new PathStep.Key(argument) : element((Long) argument);
            case "element_at" -> type instanceof Type.MapOf ? null : element((Long) argument);
            case "array_contains", "map_contains" -> new PathStep.Contains(argument);
            default -> null;
        };
    }

    private static PathStep member(Type.RowOf row, Object member) {
        return new PathStep.Member(
                member instanceof Long index ? index.intValue() : Field.placeOf(member.toString(), row.fields()));
    }

    private static @Nullable PathStep element(long number) {
        return number >= 1 && number <= Integer.MAX_VALUE ? new PathStep.Element((int) number - 1) : null;
    }
}
