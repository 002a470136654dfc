package dev.tarn.internal.engine;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.result.Cursor;
import dev.tarn.internal.result.PlanText;
import dev.tarn.internal.sql.Session;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.vector.cast.JavaValues;
import dev.tarn.internal.vector.exec.Execution;
import dev.tarn.internal.vector.exec.Query;
import dev.tarn.internal.vector.expr.Environment;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans one statement and carries it out, on the caller's thread. */
final class StatementRunner {
    private final Engine engine;
    private final Client client;
    private final Cursor cursor;
    private final Environment environment;

    StatementRunner(Engine engine, Client client, Cursor cursor) {
        this.engine = engine;
        this.client = client;
        this.cursor = cursor;
        this.environment = new Environment(engine.settings().timeZone(), Instant.now());
    }

    void run(String sql, List<@Nullable Object> parameters) {
        Session session = new Session(
                engine.catalog(cursor::checkNotCancelled),
                client.database(),
                engine.settings().shortcuts());
        Statement statement = engine.planner()
                .plan(sql, parameters.stream().map(JavaValues::literal).toList(), session);
        cursor.planned();

        if (statement instanceof Statement.Select select) {
            stream(select.rows());
        } else if (statement instanceof Statement.Explain explain) {
            explain(explain);
        } else if (statement instanceof Statement.Describe describe) {
            stream(Listing.describe(describe.schema()));
        } else {
            throw new TarnException(ErrorKind.UNSUPPORTED, "This statement is not supported");
        }
    }

    void stream(BoundPlan rows) {
        cursor.stream(rows.plan().fields(), start(rows));
    }

    private void explain(Statement.Explain explain) {
        if (explain.analyze()) {
            cursor.consume(start(explain.rows()), dropped -> {});
            stream(Listing.of("plan", PlanText.analyzed(cursor.profile())));
        } else {
            stream(Listing.of("plan", PlanText.planned(Execution.explain(query(explain.rows()), engine.budget()))));
        }
    }

    private Execution start(BoundPlan rows) {
        return Execution.start(query(rows), engine.budget(), engine.workers());
    }

    private Query query(BoundPlan rows) {
        return new Query(
                rows.plan(),
                rows.tables(),
                rows.parameters(),
                environment,
                engine.settings().shortcuts());
    }
}
