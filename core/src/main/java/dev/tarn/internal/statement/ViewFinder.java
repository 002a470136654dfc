package dev.tarn.internal.statement;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.catalog.ForwardingCatalog;
import dev.tarn.internal.freshness.Freshness;
import dev.tarn.internal.sql.catalog.Catalog;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.rewrite.Rewriting;
import dev.tarn.internal.sql.rewrite.ViewQuery;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.storage.catalog.MaterializedViews;
import dev.tarn.internal.storage.catalog.Warehouse;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.lake.LakeTable;
import dev.tarn.internal.vector.table.view.MaterializedView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the materialized views that may answer a query, and plans their queries on the snapshots that it has pinned. */
public record ViewFinder(StatementContext context) {
    /** Overlooking a view that another process has just made costs only speed, so a remote store is seldom asked. */
    private static final Duration REMOTE_LISTING_AGE = Duration.ofMinutes(1);

    /** A query's plan, and a line for each view that it uses. */
    public record Rewritten(BoundPlan rows, List<String> notes) {}

    private record Announced(List<MaterializedViews.Name> names) {}

    public Rewritten rewrite(Statement.Select query) {
        List<Table> views =
                context.settings().shortcuts().contains(Shortcut.MATERIALIZED_VIEWS) && Rewriting.mayApply(query)
                        ? viewsOver(query.rows().tables())
                        : List.of();
        if (views.isEmpty()) {
            return new Rewritten(query.rows(), List.of());
        }
        try (Arena arena = context.budget().newArena()) {
            Rewriting rewriting = new Rewriting(query, expr -> Evaluators.fold(expr, context.environment(), arena));
            Catalog pinned = new AsPinned(catalog(), query);
            for (Table view : views) {
                unlessBroken(() -> tryView(rewriting, view, pinned));
            }
            return new Rewritten(rewriting.result(), rewriting.notes());
        }
    }

    private void tryView(Rewriting rewriting, Table view, Catalog pinned) {
        if (MaterializedView.of(view)
                .zone()
                .normalized()
                .equals(context.environment().zone().normalized())) {
            ViewQuery planned = plan(view, pinned);
            rewriting.tryView(planned, () -> new Freshness(planned).staleness());
        }
    }

    /** Returns the smallest first. */
    private List<Table> viewsOver(List<Table> tables) {
        List<Table> views = new ArrayList<>();
        for (Table table : tables) {
            if (table instanceof LakeTable) {
                unlessBroken(() -> announcedFor(table)
                        .forEach(name -> catalog()
                                .table(new TableName(name.database(), name.view()))
                                .filter(view -> MaterializedView.isOne(view) && !views.contains(view))
                                .ifPresent(views::add)));
            }
        }
        views.sort(Comparator.comparingLong(Table::estimatedRows));
        return views;
    }

    private List<MaterializedViews.Name> announcedFor(Table table) {
        Warehouse warehouse = context.catalogs().own();
        return context.staleTables()
                .get(
                        Announced.class,
                        new TableName(warehouse.location(), table.name()),
                        warehouse.isRemote() ? REMOTE_LISTING_AGE : Duration.ZERO,
                        () -> Optional.of(
                                new Announced(warehouse.materializedViews().over(table))))
                .orElseThrow()
                .names();
    }

    private Catalog catalog() {
        return context.catalog(context.settings().session().maxStaleness());
    }

    /** A view that no longer works must not fail a query that never named it. */
    private void unlessBroken(Runnable work) {
        try {
            work.run();
        } catch (TarnException e) {
            context.cursor().checkNotCancelled();
        }
    }

    /** Plans a view's query on the tables of a catalog. */
    ViewQuery plan(Table view, Catalog catalog) {
        MaterializedView definition = MaterializedView.of(view);
        if (context.plan(definition.sql(), List.of(), catalog, definition.currentDatabase())
                instanceof Statement.Select select) {
            return new ViewQuery(view, select);
        }
        throw new TarnException(
                ErrorKind.INVALID_DATA,
                "The definition of materialized view %s is not a query.".formatted(view.name()));
    }

    private static final class AsPinned extends ForwardingCatalog {
        private final Map<String, Table> pinned = new HashMap<>();

        AsPinned(Catalog latest, Statement.Select query) {
            super(latest);
            for (int i = 0; i < query.rows().tables().size(); i++) {
                if (query.logical().sources().get(i) instanceof TableName) {
                    pinned.put(
                            query.rows().tables().get(i).name(),
                            query.rows().tables().get(i));
                }
            }
        }

        @Override
        public Optional<Table> table(TableName name) {
            return Optional.ofNullable(pinned.get(name.toString()))
                    .or(() -> super.table(name).map(latest -> pinned.getOrDefault(latest.name(), latest)));
        }
    }
}
