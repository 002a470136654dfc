package dev.tarn.internal.engine;

import dev.tarn.error.TarnException;
import dev.tarn.internal.result.Cursor;
import dev.tarn.internal.result.PlanText;
import dev.tarn.internal.settings.Settings;
import dev.tarn.internal.sql.Session;
import dev.tarn.internal.sql.catalog.Catalog;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.statement.Analysis;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.statement.WriteStatement;
import dev.tarn.internal.storage.append.AppendSink;
import dev.tarn.internal.storage.export.FileExport;
import dev.tarn.internal.storage.maintenance.SnapshotExpiry;
import dev.tarn.internal.storage.table.PaimonTable;
import dev.tarn.internal.storage.table.TableDefinition;
import dev.tarn.internal.storage.write.LoadingWriter;
import dev.tarn.internal.storage.write.StatisticsWriter;
import dev.tarn.internal.storage.write.TableEditor;
import dev.tarn.internal.storage.write.WriteContext;
import dev.tarn.internal.vector.cast.JavaValues;
import dev.tarn.internal.vector.eval.Evaluators;
import dev.tarn.internal.vector.exec.Execution;
import dev.tarn.internal.vector.exec.Query;
import dev.tarn.internal.vector.expr.Environment;
import dev.tarn.internal.vector.expr.Expr;
import dev.tarn.internal.vector.memory.Arena;
import dev.tarn.internal.vector.scan.Shortcut;
import dev.tarn.internal.vector.scan.TableWriter;
import dev.tarn.internal.vector.simd.Loops;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Plans one statement and carries it out, on the caller's thread. */
final class StatementRunner {
    private final Engine engine;
    private final Client client;
    private final Cursor cursor;
    private final StatementPins pins;
    private final Settings settings;
    private final Environment environment;

    StatementRunner(Engine engine, Client client, Cursor cursor, StatementPins pins) {
        this.pins = pins;
        this.engine = engine;
        this.client = client;
        this.cursor = cursor;
        this.settings = client.settings();
        this.environment = new Environment(
                settings.timeZone(),
                Instant.now(),
                Loops.get(settings.shortcuts().contains(Shortcut.SIMD)));
    }

    void run(String sql, List<@Nullable Object> parameters) {
        List<Expr.Literal> values = parameters.stream().map(JavaValues::literal).toList();
        Supplier<Statement> planning = planning(sql, values, UnaryOperator.identity());
        Statement statement = settings.holdSnapshots() ? planOnHeld(planning) : planning.get();
        cursor.planned();

        if (statement instanceof Statement.Select select) {
            stream(select.rows());
        } else if (statement instanceof Statement.Explain explain) {
            explain(explain);
        } else if (statement instanceof Statement.Write write) {
            change(write.statement(), planning, this::write);
        } else if (statement instanceof Statement.ShowCreateTable show) {
            stream(Listing.of("statement", List.of(new TableEditor(show.table()).createStatement())));
        } else if (statement instanceof Statement.CreateTable create) {
            checkWritable("CREATE TABLE");
            createTable(create);
        } else if (statement instanceof Statement.CreateDatabase create) {
            checkWritable("CREATE DATABASE");
            Catalogs.Place place = engine.catalogs().find(create.database());
            place.catalog().createDatabase(place.database(), create.ifNotExists());
        } else if (statement instanceof Statement.CreateCatalog create) {
            engine.catalogs().attach(create.name(), create.properties(), create.ifNotExists());
        } else if (statement instanceof Statement.DropCatalog drop) {
            engine.catalogs().detach(drop.name(), drop.ifExists());
        } else if (statement instanceof Statement.ShowCatalogs) {
            stream(Listing.of("catalog", engine.catalogs().names()));
        } else if (statement instanceof Statement.OnView view) {
            new ViewRunner(this, engine.catalogs()).run(view.statement());
        } else if (statement instanceof Statement.Set set) {
            client.set(set.name(), set.value());
        } else if (statement instanceof Statement.ShowSettings) {
            stream(Listing.settings(settings.ofSession()));
        } else if (statement instanceof Statement.Analyze analyze) {
            checkWritable("ANALYZE TABLE");
            analyze(analyze.analysis(), analyze.rows());
        } else if (statement instanceof Statement.Copy copy) {
            checkWritable("COPY");
            write(
                    copy.rows(),
                    FileExport.open(
                            copy.path(), copy.options(), copy.rows().plan().fields(), settings.timeZone()));
        } else if (statement instanceof Statement.Use use) {
            client.use(use.database());
        } else if (statement instanceof Statement.ShowDatabases show) {
            stream(Listing.of(
                    "database", engine.catalogs().find(show.beside()).catalog().databases()));
        } else if (statement instanceof Statement.ShowTables show) {
            Catalogs.Place place = engine.catalogs().find(show.database());
            stream(Listing.of(
                    "table",
                    Stream.concat(place.tables().stream(), place.viewNames().stream())
                            .sorted()
                            .toList()));
        } else if (statement instanceof Statement.Describe describe) {
            stream(Listing.describe(describe.schema()));
        } else {
            throw new IllegalStateException(
                    "no way to run " + statement.getClass().getSimpleName());
        }
    }

    /** Returns what plans a statement on the tables as they are by then, and as {@code view} shows them. */
    Supplier<Statement> planning(String sql, List<Expr.Literal> values, UnaryOperator<Catalog> view) {
        Session session = new Session(
                view.apply(engine.catalog(settings, pins, cursor::checkNotCancelled)),
                client.database(),
                settings.shortcuts());
        return () -> engine.planner().plan(sql, values, session);
    }

    /** Only queries see the snapshots that a session holds. A write must start from the latest. */
    private Statement planOnHeld(Supplier<Statement> planning) {
        Statement statement = pins.through(client.held(), planning);
        return statement instanceof Statement.Write || statement instanceof Statement.Analyze
                ? planning.get()
                : statement;
    }

    void change(WriteStatement statement, Supplier<Statement> planning, BiConsumer<BoundPlan, TableWriter> writing) {
        checkWritable(statement.verb());
        // A failure that gets this far may follow a commit, so it must not be reworded as an expired snapshot.
        try (pins) {
            new WriteRunner(engine, this, cursor, writing)
                    .run(statement, () -> ((Statement.Write) planning.get()).statement());
        }
    }

    /** Lets go of the snapshots that the statement read, and expires what a table that it has written no longer keeps. */
    void expireSnapshots(TableDefinition table) {
        pins.close();
        new SnapshotExpiry(table, engine.leases()).afterWrite();
    }

    WriteContext writeContext() {
        return new WriteContext(
                engine.budget(),
                engine.workers(),
                settings.shortcuts(),
                cursor::checkNotCancelled,
                execution -> cursor.consume(execution, none -> {}));
    }

    Environment environment() {
        return environment;
    }

    @Nullable
    Object evaluate(Expr constant) {
        try (Arena arena = engine.budget().newArena()) {
            return Evaluators.valueOf(constant, environment, arena);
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
            stream(Listing.of(
                    "plan",
                    PlanText.planned(Execution.explain(query(explain.rows()), engine.budget(), engine.workers()))));
        }
    }

    private void analyze(Analysis analysis, BoundPlan rows) {
        List<@Nullable Object> result = new ArrayList<>();
        cursor.consume(
                start(rows),
                row -> row.columns()
                        .forEach(column -> result.add(column.values().getValue(column.id(0)))));
        StatisticsWriter.write((PaimonTable) rows.tables().get(0), analysis.rows(result), analysis.statistics(result));
    }

    private void createTable(Statement.CreateTable create) {
        TableName name = create.table();
        BoundPlan rows = create.rows();
        Catalogs.Place place = engine.catalogs().find(name.database());
        if (rows == null) {
            place.catalog()
                    .createTable(
                            place.database(), name.table(), create.schema(), create.comment(), create.ifNotExists());
        } else if (create.ifNotExists() && engine.catalogs().pin(name).isPresent()) {
            cursor.wrote(0);
        } else {
            write(
                    rows,
                    place.catalog().createTableAs(place.database(), name.table(), create.schema(), create.comment()));
        }
    }

    void write(BoundPlan rows, TableWriter writer) {
        try (writer) {
            long written = feed(rows, writer);
            writer.commit();
            cursor.wrote(written);
        }
    }

    /** Gives a writer all the rows, on the workers if it can take them there, and counts them. */
    private long feed(BoundPlan rows, TableWriter writer) {
        AppendSink sink =
                writer instanceof LoadingWriter loading && settings.shortcuts().contains(Shortcut.VECTORIZED_WRITE)
                        ? loading.openSink(engine.budget(), engine.workers().threads())
                        : null;
        try {
            long passed = cursor.consume(
                    Execution.start(query(rows), sink, engine.budget(), engine.workers()), writer::write);
            return sink == null ? passed : sink.rows();
        } catch (TarnException e) {
            // Nothing is committed yet, so a statement whose snapshot is gone may start again.
            throw pins.explain(e);
        }
    }

    Execution start(BoundPlan rows) {
        return Execution.start(query(rows), engine.budget(), engine.workers());
    }

    private Query query(BoundPlan rows) {
        return new Query(rows.plan(), rows.tables(), rows.parameters(), environment, settings.shortcuts());
    }

    void checkWritable(String statement) {
        engine.settings().checkWritable(statement);
        cursor.checkMayWrite(statement);
    }
}
