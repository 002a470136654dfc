package dev.tarn.internal.sql.statement;

import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.Table;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A plan with all that one run of it needs. The plan may be shared with other runs.
 *
 * @param plan its fields bear the names that the user sees
 * @param tables the pinned tables, numbered as the plan's scans number them
 * @param parameters physical values, numbered as the plan's parameters number them; they include lifted literals
 * @param repeated whether the plan was made for an earlier query
 */
public record BoundPlan(Plan plan, List<Table> tables, List<@Nullable Object> parameters, boolean repeated) {
    /** Binds a plan that is new. */
    public BoundPlan(Plan plan, List<Table> tables, List<@Nullable Object> parameters) {
        this(plan, tables, parameters, false);
    }

    /** Returns the plan that reads all of a table. */
    public static BoundPlan scanning(Table table) {
        return new BoundPlan(Plans.scan(table, 0), List.of(table), List.of());
    }
}
