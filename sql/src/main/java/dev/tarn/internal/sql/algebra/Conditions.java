package dev.tarn.internal.sql.algebra;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.expression.cast.Coercion;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Questions about conditions. */
public final class Conditions {
    private Conditions() {}

    /** Splits a condition into conjuncts, drawing out of an OR what all its branches share. */
    public static List<Expr> split(Expr condition) {
        List<Expr> conjuncts = new ArrayList<>();
        for (Expr conjunct : Exprs.conjuncts(condition)) {
            if (conjunct instanceof Expr.Or or && !Expressions.isVolatile(or)) {
                factor(or, conjuncts);
            } else {
                conjuncts.add(conjunct instanceof Expr.Not not ? Expressions.not(not.value()) : conjunct);
            }
        }
        return conjuncts;
    }

    private static void factor(Expr.Or or, List<Expr> into) {
        List<List<Expr>> branches = or.operands().stream().map(Exprs::conjuncts).toList();
        Set<Expr> shared = new LinkedHashSet<>(branches.get(0));
        branches.forEach(branch -> shared.retainAll(new HashSet<>(branch)));
        into.addAll(shared);
        List<Expr> rest = branches.stream()
                .map(branch -> Expressions.and(
                        branch.stream().filter(part -> !shared.contains(part)).toList()))
                .toList();
        if (!rest.contains(Expr.Literal.TRUE)) {
            into.add(new Expr.Or(rest));
        }
    }

    /**
     * Returns the condition as an equality with the left input's side on the left, if it can serve as a join key.
     *
     * @param width the number of left columns
     */
    public static Expr.@Nullable Compare asKey(Expr condition, int width) {
        return condition instanceof Expr.Compare compare
                        && (compare.comparison() == Comparison.EQUAL || compare.comparison() == Comparison.NOT_DISTINCT)
                ? across(compare, width)
                : null;
    }

    /** Does the same for any comparison of a value of the left input with one of the right. */
    public static Expr.@Nullable Compare across(Expr condition, int width) {
        if (!(condition instanceof Expr.Compare compare) || Expressions.isVolatile(compare)) {
            return null;
        }
        return Stream.of(
                        compare,
                        new Expr.Compare(
                                compare.comparison().mirrored(),
                                /* left= */ compare.right(),
                                /* right= */ compare.left()))
                .filter(key -> Expressions.readsOnly(key.left(), 0, width)
                        && Expressions.readsOnly(key.right(), width, Integer.MAX_VALUE)
                        && Expressions.readsColumn(key.right()))
                .findFirst()
                .orElse(null);
    }

    /** Returns whether a condition may be copied to where it meets other values: it must not fail on them, nor tell equal ones apart. */
    public static boolean isHarmless(Expr expr) {
        if (expr instanceof Expr.ColumnRef || !Expressions.readsColumn(expr)) {
            return !Expressions.isVolatile(expr);
        }
        boolean safe = expr instanceof Expr.Logical
                || (expr instanceof Expr.Cast cast
                        && (Coercion.isLossless(cast.value().type(), cast.type())
                                || (cast.orNull() && cast.value().type() == Type.Scalar.VARCHAR)));
        return safe && expr.operands().stream().allMatch(Conditions::isHarmless);
    }

    /** From {@code (a = 1 AND x = 2) OR (a = 3 AND x = 4)}, draws {@code a = 1 OR a = 3} for the columns in {@code [from, to)}. */
    public static List<Expr> withinAlternatives(List<Expr> conditions, int from, int to) {
        List<Expr> drawn = new ArrayList<>();
        for (Expr condition : conditions) {
            if (condition instanceof Expr.Or or) {
                List<Expr> branches = or.operands().stream()
                        .map(branch -> Expressions.and(Exprs.conjuncts(branch).stream()
                                .filter(part -> Expressions.readsColumn(part)
                                        && Expressions.readsOnly(part, from, to)
                                        && isHarmless(part))
                                .toList()))
                        .toList();
                if (!branches.contains(Expr.Literal.TRUE)) {
                    drawn.add(new Expr.Or(branches));
                }
            }
        }
        return drawn;
    }
}
