package dev.tarn.internal.statement;

import dev.tarn.internal.result.Cursor;
import dev.tarn.internal.result.PlanText;
import dev.tarn.internal.settings.GroupSettings;
import dev.tarn.internal.sql.catalog.Catalog;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.system.SystemViews;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.runtime.Execution;
import dev.tarn.internal.vector.runtime.Query;
import dev.tarn.internal.vector.runtime.profile.OperatorProfile;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.Shortcut;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Carries out the statements that change nothing beyond their session. */
record QueryRunner(StatementContext context, WriteExecutor writes) {
    /** These would let a query pass by bytes that later ones need. */
    private static final Set<Shortcut> NOT_FOR_WARMING = EnumSet.of(
            Shortcut.MEMORY_TIER,
            Shortcut.INDEXES_ON_DEMAND,
            Shortcut.PAGE_CACHE,
            Shortcut.FOOTER_CACHE,
            Shortcut.MERGE_CACHE,
            Shortcut.ROW_INDEX,
            Shortcut.PARTIAL_CACHE);

    /** Returns false, having done nothing, for any other statement. */
    boolean answer(Statement statement) {
        if (statement instanceof Statement.Select select) {
            BoundPlan rows = new ViewFinder(context).rewrite(select).rows();
            // Those that show why a queue is full must not wait in it.
            context.admit(GroupSettings.QUERIES, !rows.tables().stream().allMatch(SystemViews::isOne));
            context.cursor().stream(
                    rows.plan().fields(),
                    Execution.startOrRecall(context.query(rows), context.budget(), context.workers()));
        } else if (statement instanceof Statement.Explain explain) {
            explain(explain);
        } else if (statement instanceof Statement.Cache cache) {
            warm(cache.rows());
        } else if (statement instanceof Statement.Set set) {
            context.session().set(set.name(), set.value());
        } else if (statement instanceof Statement.Use use) {
            context.session().use(context.catalogs().find(use.database()));
        } else if (statement instanceof Statement.OnView view) {
            return new ViewRunner(context).show(view.statement());
        } else if (statement instanceof Statement.OnMaterializedView view) {
            return new MaterializedViewRunner(context, writes).show(view.statement());
        } else {
            Optional<BoundPlan> listing = listing(statement);
            listing.ifPresent(context::stream);
            return listing.isPresent();
        }
        return true;
    }

    private Optional<BoundPlan> listing(Statement statement) {
        if (statement instanceof Statement.ShowCreateTable show) {
            return Optional.of(
                    ConstantPlans.of("statement", List.of(show.table().createStatement())));
        } else if (statement instanceof Statement.ShowIndexes show) {
            return Optional.of(IndexRunner.list(show.table()));
        } else if (statement instanceof Statement.ShowCatalogs) {
            return Optional.of(ConstantPlans.of("catalog", context.catalogs().names()));
        } else if (statement instanceof Statement.ShowSettings) {
            return Optional.of(
                    ConstantPlans.settings(context.settings().session().asText()));
        } else if (statement instanceof Statement.ShowDatabases show) {
            return Optional.of(ConstantPlans.of(
                    "database", context.catalogs().find(show.beside()).catalog().databases()));
        } else if (statement instanceof Statement.ShowTables show) {
            Catalog catalog = context.catalog();
            return Optional.of(ConstantPlans.of(
                    "table",
                    Stream.of(
                                    catalog.tables(show.database()),
                                    catalog.views(show.database()),
                                    temporaryNames(show.database()))
                            .flatMap(Collection::stream)
                            .distinct()
                            .sorted()
                            .toList()));
        }
        return statement instanceof Statement.Describe describe
                ? Optional.of(ConstantPlans.describe(describe.schema()))
                : Optional.empty();
    }

    /** They are listed with the current database, whose names they come before. */
    private Collection<String> temporaryNames(String database) {
        SessionState session = context.session();
        return database.equalsIgnoreCase(session.database())
                ? session.temporaries().current().keySet()
                : List.of();
    }

    private void explain(Statement.Explain explain) {
        Cursor cursor = context.cursor();
        context.admit(GroupSettings.QUERIES, explain.analyze());
        ViewFinder.Rewritten query = new ViewFinder(context).rewrite(explain.query());
        List<String> lines = new ArrayList<>();
        if (explain.analyze()) {
            cursor.consume(context.start(query.rows()), dropped -> {});
            lines.addAll(PlanText.analyzed(cursor.profile()));
        } else {
            lines.addAll(PlanText.planned(
                    Execution.explain(context.query(query.rows()), context.budget(), context.workers())));
        }
        lines.addAll(query.notes());
        context.stream(ConstantPlans.of("plan", lines));
    }

    private void warm(BoundPlan rows) {
        context.admit(GroupSettings.QUERIES, true);
        Set<Shortcut> shortcuts = Shortcut.all();
        shortcuts.retainAll(context.settings().shortcuts());
        shortcuts.removeAll(NOT_FOR_WARMING);
        Query query = new Query(rows.plan(), rows.tables(), rows.parameters(), context.environment(), shortcuts);
        Execution execution = Execution.start(query, context.budget(), context.workers());
        long read = context.cursor().consume(execution, dropped -> {});
        OperatorProfile done = execution.profile();
        context.stream(ConstantPlans.of(
                Stream.of("rows_read", "bytes_fetched", "requests")
                        .map(name -> new Field(name, Type.Scalar.BIGINT))
                        .toList(),
                List.of(List.of(
                        read,
                        total(done, ScanMetrics.Counter.BYTES_FROM_SOURCE),
                        total(done, ScanMetrics.Counter.REQUESTS)))));
    }

    private static long total(OperatorProfile operator, ScanMetrics.Counter counter) {
        return (operator.scan() == null ? 0 : operator.scan().get(counter))
                + operator.inputs().stream()
                        .mapToLong(input -> total(input, counter))
                        .sum();
    }
}
