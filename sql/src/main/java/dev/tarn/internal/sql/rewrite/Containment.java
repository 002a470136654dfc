package dev.tarn.internal.sql.rewrite;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A view's block that has every row of a query's, and what it takes to get from the view's columns to the query's.
 *
 * <p>Take a view with {@code WHERE status >= 400} and a query of the same table with {@code WHERE status >= 500 AND os = 'ios'}. Each of
 * the view's conditions follows from one of the query's, so no row is missing. Both of the query's are the residue, to be applied to the
 * view's rows, which is possible only if the view has kept {@code status} and {@code os}.
 */
final class Containment {
    private final UnaryOperator<Expr> spelling;
    private final List<Expr> remaining;
    private final Map<Expr, Expr> stored = new HashMap<>();

    private Containment(UnaryOperator<Expr> spelling, List<Expr> remaining) {
        this.spelling = spelling;
        this.remaining = remaining;
    }

    static Optional<Containment> of(QueryBlock query, QueryBlock view, UnaryOperator<Expr> folding) {
        if (!query.leaves().equals(view.leaves())) {
            return Optional.empty();
        }
        UnaryOperator<Expr> inQuery = query.spelling();
        UnaryOperator<Expr> inView = view.spelling();
        List<Expr> given = query.conditions().stream().map(inView).toList();
        List<Expr> applied = view.conditions().stream().map(inView).toList();
        // The view's spelling takes its equalities for granted, so the query must have them too.
        boolean joinsAlike = view.conditions().stream()
                .filter(QueryBlock::isEquality)
                .allMatch(equality ->
                        Set.copyOf(inQuery.apply(equality).operands()).size() == 1);
        return joinsAlike
                        && applied.stream()
                                .allMatch(wanted ->
                                        given.stream().anyMatch(each -> Implication.holds(each, wanted, folding)))
                ? Optional.of(new Containment(
                        inView,
                        given.stream().filter(each -> !applied.contains(each)).toList()))
                : Optional.empty();
    }

    Expr spell(Expr expr) {
        return spelling.apply(expr);
    }

    /** Notes that a column of the view holds an expression over the leaves. */
    void store(Expr expr, Expr column) {
        if (Expressions.readsColumn(expr)) {
            stored.putIfAbsent(spell(expr), column);
        }
    }

    /** Returns whether the query leaves an expression only one value. */
    boolean fixes(Expr expr) {
        return remaining.stream()
                .anyMatch(condition -> condition instanceof Expr.Compare compare
                        && compare.comparison() == Comparison.EQUAL
                        && compare.left().equals(spell(expr))
                        && compare.right() instanceof Expr.Literal);
    }

    /** Returns the query's conditions that the view has not applied, over the view's columns. */
    Optional<List<Expr>> residue() {
        return restate(remaining);
    }

    /** Returns expressions over the leaves as ones over the view's columns, if the view has kept what they need. */
    Optional<List<Expr>> restate(List<Expr> expressions) {
        return Optional.ofNullable(
                restateSpelled(expressions.stream().map(this::spell).toList()));
    }

    private @Nullable List<Expr> restateSpelled(List<Expr> expressions) {
        List<Expr> restated = new ArrayList<>();
        for (Expr expr : expressions) {
            Expr column = stored.get(expr);
            if (column != null) {
                restated.add(column);
                continue;
            }
            List<Expr> operands = expr instanceof Expr.ColumnRef ? null : restateSpelled(expr.operands());
            if (operands == null) {
                return null;
            }
            restated.add(expr.withOperands(operands));
        }
        return restated;
    }
}
