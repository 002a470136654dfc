package dev.tarn.internal.engine;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.catalog.WithTable;
import dev.tarn.internal.result.Cursor;
import dev.tarn.internal.settings.GroupSettings;
import dev.tarn.internal.sql.Planner;
import dev.tarn.internal.sql.Session;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.statement.WriteStatement;
import dev.tarn.internal.storage.transaction.StampedWriter;
import dev.tarn.internal.storage.transaction.Written;
import dev.tarn.internal.vector.scan.Table;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** A statement that writes the rows of the table {@code incoming} to another, and is planned and run afresh for each lot of them. */
public final class Pipeline implements AutoCloseable {
    public static final String INCOMING = "incoming";

    private final Client client;

    private final String sql;

    /** What one run did. */
    public record Outcome(long rows, Written written) {
        public static final Outcome NOTHING = new Outcome(0, Written.NOTHING);
    }

    public Pipeline(Engine engine, String database, String sql) {
        this.client = engine.connect();

        this.sql = sql;
        client.use(database);
        // A checkpoint that was refused or stopped would only be tried again.
        client.set("workload_group", GroupSettings.WRITES);
        client.set("query_timeout", "0");
    }

    /** Returns the table that a pipeline writes to. */
    public static TableName targetOf(Engine engine, String database, String sql) {
        return Planner.targetOf(sql, new Session(engine.metadata(), database, Set.of()));
    }

    /** Plans the statement, to find its faults before any row comes. */
    public void check(Table incoming) {
        client.begin(sql, cursor -> {}, runner -> {
            WriteStatement statement =
                    ((Statement.Write) planning(runner, incoming).get()).statement();
            BoundPlan rows = statement instanceof WriteStatement.Insert insert
                    ? insert.rows()
                    : ((WriteStatement.Change) statement).changes();
            if (!rows.tables().contains(incoming)) {
                throw new TarnException(
                        ErrorKind.INVALID_STATEMENT,
                        "The pipeline must read the table '%s', which holds the new rows.".formatted(INCOMING));
            }
        });
    }

    /** Writes some rows. The snapshot, if there is one, gets the properties. */
    public Outcome run(Table incoming, Map<String, String> properties) {
        AtomicReference<Written> written = new AtomicReference<>(Written.NOTHING);
        Cursor ended = client.begin(sql, cursor -> {}, runner -> {
            runner.admit(GroupSettings.WRITES, false);
            Supplier<Statement> planning = planning(runner, incoming);
            runner.change(((Statement.Write) planning.get()).statement(), planning, (rows, writer) -> {
                StampedWriter stamped = (StampedWriter) writer;
                stamped.stamp(properties);
                runner.write(rows, stamped);
                written.set(stamped.written());
            });
        });
        return new Outcome(ended.updateCount().orElse(0), requireNonNull(written.get()));
    }

    private Supplier<Statement> planning(StatementRunner runner, Table incoming) {
        return runner.planning(
                sql, List.of(), new WithTable(runner.catalog(), new TableName(client.database(), INCOMING), incoming));
    }

    /** Cancels the run in progress, waits for it, and refuses any other. */
    @Override
    public void close() {
        client.close();
    }
}
