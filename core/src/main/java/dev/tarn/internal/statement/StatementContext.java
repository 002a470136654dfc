package dev.tarn.internal.statement;

import dev.tarn.internal.catalog.Catalogs;
import dev.tarn.internal.catalog.InformationSchema;
import dev.tarn.internal.catalog.Metadata;
import dev.tarn.internal.catalog.NameSources;
import dev.tarn.internal.catalog.StaleTableCache;
import dev.tarn.internal.catalog.StatementCatalog;
import dev.tarn.internal.catalog.StatementPins;
import dev.tarn.internal.result.Cursor;
import dev.tarn.internal.settings.GroupSettings;
import dev.tarn.internal.settings.Settings;
import dev.tarn.internal.sql.Planner;
import dev.tarn.internal.sql.PlanningContext;
import dev.tarn.internal.sql.catalog.Catalog;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.Description;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.statement.WriteStatement;
import dev.tarn.internal.storage.catalog.Warehouse;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.expression.simd.Loops;
import dev.tarn.internal.vector.runtime.Execution;
import dev.tarn.internal.vector.runtime.Query;
import dev.tarn.internal.vector.runtime.QueryCache;
import dev.tarn.internal.vector.runtime.WorkerContext;
import dev.tarn.internal.vector.runtime.pipeline.WorkerPool;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.change.PartitionSpec;
import dev.tarn.internal.vector.table.change.WriteContext;
import dev.tarn.internal.vector.table.snapshot.SnapshotTable;
import dev.tarn.internal.workload.Activity;
import dev.tarn.internal.workload.WorkloadGroup;
import dev.tarn.internal.workload.WorkloadGroups;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one statement is planned and run with. For the statement's own thread. */
public final class StatementContext {

    private final Shared shared;
    private final SessionState session;
    private final Cursor cursor;
    private final StatementPins pins;
    private final Activity activity;
    private final Settings settings;
    private final Catalogs catalogs;
    private final Environment environment;
    private final List<SnapshotTable> commits;
    private WorkloadGroup group;

    /** The part of it that is the same for all statements of an engine. */
    public record Shared(
            Planner planner, Catalogs catalogs, NameSources names, WorkloadGroups groups, QueryCache queryCache) {}

    public StatementContext(Shared shared, SessionState session, Cursor cursor, StatementPins pins, Activity activity) {
        this.shared = shared;
        this.session = session;
        this.cursor = cursor;
        this.pins = pins;
        this.activity = activity;
        this.commits = new ArrayList<>();
        this.settings = session.settings();
        this.catalogs = shared.catalogs();
        this.environment = new Environment(
                settings.timeZone(),
                Instant.now(),
                Loops.get(settings.shortcuts().contains(Shortcut.SIMD)),
                settings.shortcuts().contains(Shortcut.SHARED_JSON),
                settings.shortcuts().contains(Shortcut.REGEX_DFA),
                settings.shortcuts().contains(Shortcut.MATCH_ANCHORS),
                settings.shortcuts().contains(Shortcut.BATCH_SEARCH));
        this.group = shared.groups().named(GroupSettings.QUERIES);
    }

    private StatementContext(StatementContext other, Catalogs catalogs, ZoneId zone) {
        this.shared = other.shared;
        this.session = other.session;
        this.cursor = other.cursor;
        this.pins = other.pins;
        this.activity = other.activity;
        this.commits = other.commits;
        this.settings = other.settings;
        this.catalogs = catalogs;
        this.environment = other.environment.at(other.environment.now(), zone);
        this.group = other.group;
    }

    /** Returns the same statement, evaluating in another time zone. */
    StatementContext inZone(ZoneId zone) {
        return new StatementContext(this, catalogs, zone);
    }

    /** Returns the same statement, finding its tables in another warehouse. */
    StatementContext on(Warehouse standby) {
        return new StatementContext(this, catalogs.beside(standby), environment.zone());
    }

    /** Joins the session's workload group, or else {@code usual}, and if {@code queues} waits for a place in it. */
    public void admit(String usual, boolean queues) {
        group = shared.groups()
                .named(Objects.requireNonNullElse(settings.session().workloadGroup(), usual));
        activity.begin(group, queues, cursor::checkNotCancelled);
    }

    SessionState session() {
        return session;
    }

    public Cursor cursor() {
        return cursor;
    }

    public StatementPins pins() {
        return pins;
    }

    /** Returns the session's settings as they were when the statement began. */
    public Settings settings() {
        return settings;
    }

    public Environment environment() {
        return environment;
    }

    public MemoryBudget budget() {
        return group.budget();
    }

    public WorkerPool workers() {
        return group.workers();
    }

    Catalogs catalogs() {
        return catalogs;
    }

    StaleTableCache staleTables() {
        return shared.names().staleTables();
    }

    /** Returns the latest tables as this statement's planner sees them. */
    public Catalog catalog() {
        return catalog(Duration.ZERO);
    }

    Catalog catalog(Duration staleness) {
        return new StatementCatalog(
                shared.names(),
                session::findRegistered,
                new InformationSchema(
                        new Metadata(shared.names(), catalogs, settings, shared.planner()),
                        session.temporaries().current(),
                        cursor::checkNotCancelled)::find,
                catalogs,
                pins,
                settings,
                staleness,
                cursor::checkNotCancelled);
    }

    /** Plans SQL in the session's current database, and with its temporary tables. */
    public Statement plan(String sql, List<Expr.Literal> values, Catalog catalog) {
        return shared.planner().plan(sql, values, inSession(catalog));
    }

    /**
     * Does the same for SQL whose plan is run at once, and may therefore depend on the rows of its tables.
     *
     * @param now the time that the plan will be run with
     */
    public Statement planToRun(String sql, List<Expr.Literal> values, Catalog catalog, Instant now) {
        return shared.planner().plan(sql, values, inSession(catalog), (rows, sink) -> {
            if (activity.state() == Activity.State.PLANNING) {
                admit(GroupSettings.QUERIES, true);
            }
            Query query = new Query(
                    rows.plan(),
                    rows.tables(),
                    rows.parameters(),
                    environment.at(now, environment.zone()),
                    settings.shortcuts());
            return cursor.consumeUnprofiled(Execution.start(query, budget(), workers()), sink);
        });
    }

    private PlanningContext inSession(Catalog catalog) {
        return new PlanningContext(
                catalog,
                session.database(),
                settings.shortcuts(),
                session.temporaries().current());
    }

    /** Plans a statement without values or effects, to learn its types. */
    public Description describe(String sql) {
        return shared.planner().describe(sql, inSession(catalog()));
    }

    /** Plans SQL that is stored, and so means the same in every session. */
    Statement plan(String sql, List<Expr.Literal> values, Catalog catalog, String database) {
        return shared.planner().plan(sql, values, new PlanningContext(catalog, database, settings.shortcuts()));
    }

    @Nullable
    Object evaluate(Expr constant) {
        try (Arena arena = budget().newArena()) {
            return Evaluators.valueOf(constant, environment, arena);
        }
    }

    PartitionSpec evaluate(WriteStatement.Partition partition) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        partition.values().forEach((key, value) -> values.put(key, evaluate(value)));
        return new PartitionSpec(values);
    }

    Query query(BoundPlan rows) {
        return new Query(
                rows.plan(),
                rows.tables(),
                rows.parameters(),
                environment,
                settings.shortcuts(),
                settings.session().queryCache() ? shared.queryCache() : null,
                rows.repeated());
    }

    public Execution start(BoundPlan rows) {
        return Execution.start(query(rows), budget(), workers());
    }

    /** Makes some rows the statement's result. */
    public void stream(BoundPlan rows) {
        cursor.stream(rows.plan().fields(), start(rows));
    }

    WriteContext writeContext() {
        return new WorkerContext(
                budget(),
                workers(),
                settings.shortcuts(),
                cursor::checkNotCancelled,
                execution -> cursor.consume(execution, none -> {}),
                commits::add);
    }

    /** Returns the commits that its writes have {@link WriteContext#noteCommit noted} since the last call. */
    List<SnapshotTable> takeCommits() {
        List<SnapshotTable> taken = List.copyOf(commits);
        commits.clear();
        return taken;
    }

    void checkWritable(String statement) {
        settings.checkWritable(statement);
        cursor.checkMayWrite(statement);
    }
}
