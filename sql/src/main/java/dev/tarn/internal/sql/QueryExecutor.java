package dev.tarn.internal.sql;

import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.vector.data.batch.Batch;
import java.util.function.Consumer;

/** Runs a query whose rows decide the plan of a statement. It is called on the thread that asked for the plan. */
@FunctionalInterface
public interface QueryExecutor {
    /** Lends each batch to {@code sink}, which may end the query by throwing. Returns the number of rows. */
    long run(BoundPlan rows, Consumer<Batch> sink);
}
