package dev.tarn.internal.sql.statement;

import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.catalog.TableSource;
import dev.tarn.internal.sql.optimize.Optimizer;
import dev.tarn.internal.sql.rel.Relation;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.view.View;
import java.util.List;
import java.util.Map;

/**
 * A query before it was optimized, which is the form in which it is compared with materialized views.
 *
 * @param relation may be shared between threads, so it is only ever copied
 * @param sources where each of its tables came from
 * @param views those that it read, directly or through others
 */
public record LogicalQuery(Relation relation, List<TableSource> sources, Map<TableName, View> views) {
    /** Returns the best plan for these very tables. A cached one may have been chosen for other sizes. */
    public Plan optimizeFor(List<Table> tables) {
        return Optimizer.optimize(relation, tables);
    }
}
