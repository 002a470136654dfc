package dev.tarn.internal.ingest;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.catalog.WithTable;
import dev.tarn.internal.session.Client;
import dev.tarn.internal.settings.GroupSettings;
import dev.tarn.internal.sql.catalog.Catalog;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.WriteStatement;
import dev.tarn.internal.statement.Checkpoint;
import dev.tarn.internal.statement.StatementContext;
import dev.tarn.internal.statement.WriteExecutor;
import dev.tarn.internal.vector.table.Table;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** A statement that writes the rows of the table {@code incoming} to another, and is planned and run afresh for each lot of them. */
final class Pipeline implements AutoCloseable {
    static final String INCOMING = "incoming";

    private final Client client;

    /** Takes a session of its own, which it closes. */
    Pipeline(Client client, String database) {
        this.client = client;
        client.use(database);
        // A checkpoint that was refused or stopped would only be tried again.
        client.set("workload_group", GroupSettings.WRITES);
        client.set("query_timeout", "0");
    }

    /** Plans the statement, to find its faults before any row comes. Returns whether it reads other tables too. */
    boolean check(String sql, Table incoming) {
        AtomicBoolean joins = new AtomicBoolean();
        client.begin(sql, cursor -> {}, context -> {
            WriteStatement statement = plan(context, sql, incoming);
            BoundPlan rows = statement instanceof WriteStatement.Insert insert
                    ? insert.rows()
                    : ((WriteStatement.Change) statement).changes();
            if (!rows.tables().contains(incoming)) {
                throw new TarnException(
                        ErrorKind.INVALID_STATEMENT,
                        "The pipeline must read the table '%s', which holds the new rows.".formatted(INCOMING));
            }
            joins.set(rows.tables().size() > 1);
        });
        return joins.get();
    }

    /**
     * Writes some rows. The snapshot, if there is one, gets the properties.
     *
     * @param schemaId the target's schema that the statement and the rows were made for. Under another it fails with a conflict.
     */
    WriteExecutor.Outcome run(String sql, long schemaId, Table incoming, Map<String, String> properties) {
        AtomicReference<WriteExecutor.Outcome> outcome = new AtomicReference<>(WriteExecutor.Outcome.NOTHING);
        client.begin(sql, cursor -> {}, context -> {
            context.admit(GroupSettings.WRITES, false);
            Supplier<WriteStatement.OnTable> planning = () -> under(schemaId, plan(context, sql, incoming));
            outcome.set(client.changes()
                    .writes()
                    .write(context, planning.get(), planning, Checkpoint.stamping(properties)));
        });
        return requireNonNull(outcome.get());
    }

    private static WriteStatement.OnTable under(long schemaId, WriteStatement.OnTable statement) {
        if (statement.table().schemaId() != schemaId) {
            throw new TarnException(
                    ErrorKind.CONFLICT,
                    "Table %s was altered during a checkpoint."
                            .formatted(statement.table().name()));
        }
        return statement;
    }

    private WriteStatement.OnTable plan(StatementContext context, String sql, Table incoming) {
        Catalog catalog = new WithTable(context.catalog(), new TableName(client.database(), INCOMING), incoming);
        return WriteStatement.OnTable.of(context.plan(sql, List.of(), catalog));
    }

    /** Cancels the run in progress, waits for it, and refuses any other. */
    @Override
    public void close() {
        client.close();
    }
}
