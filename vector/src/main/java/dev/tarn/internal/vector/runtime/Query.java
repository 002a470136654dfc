package dev.tarn.internal.vector.runtime;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.Table;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A plan, and all that one run of it needs.
 *
 * @param tables the pinned tables that the plan's scans refer to
 * @param parameters physical values
 * @param repeated whether the same query has run before, perhaps with other values
 */
public record Query(
        Plan plan,
        List<Table> tables,
        List<@Nullable Object> parameters,
        Environment environment,
        Set<Shortcut> shortcuts,
        @Nullable QueryCache cache,
        boolean repeated) {
    /** Creates one that is new, and uses no query cache. */
    public Query(
            Plan plan,
            List<Table> tables,
            List<@Nullable Object> parameters,
            Environment environment,
            Set<Shortcut> shortcuts) {
        this(plan, tables, parameters, environment, shortcuts, null, false);
    }

    /** Returns the shortcuts of its scans. */
    Set<Shortcut> scanShortcuts() {
        if (!repeated || !uses(Shortcut.PAGE_PROBATION)) {
            return shortcuts;
        }
        Set<Shortcut> others = EnumSet.copyOf(shortcuts);
        others.remove(Shortcut.PAGE_PROBATION);
        return others;
    }

    boolean uses(Shortcut shortcut) {
        return shortcuts.contains(shortcut);
    }

    /** Puts this run's values in place of parameters, and works out what is constant. */
    public Expr bind(Expr expr, Arena arena) {
        if (expr instanceof Expr.ColumnRef || expr instanceof Expr.Literal) {
            return expr;
        }
        Expr bound = Exprs.bind(expr, parameters);
        return bound instanceof Expr.Literal ? bound : Evaluators.fold(bound, environment, arena);
    }
}
