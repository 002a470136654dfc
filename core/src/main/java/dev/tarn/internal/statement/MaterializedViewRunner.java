package dev.tarn.internal.statement;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.catalog.Catalogs;
import dev.tarn.internal.freshness.Freshness;
import dev.tarn.internal.sql.catalog.Catalog;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.rewrite.Staleness;
import dev.tarn.internal.sql.rewrite.ViewQuery;
import dev.tarn.internal.sql.statement.MaterializedViewStatement;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.storage.catalog.MaterializedViews;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.change.TableWrite;
import dev.tarn.internal.vector.table.lake.LakeTable;
import dev.tarn.internal.vector.table.lake.Lineage;
import dev.tarn.internal.vector.table.view.MaterializedView;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Carries out the statements about materialized views. */
record MaterializedViewRunner(StatementContext context, WriteExecutor writes) {

    /** Returns false, having done nothing, for a statement that changes a view. */
    boolean show(MaterializedViewStatement statement) {
        if (!(statement instanceof MaterializedViewStatement.ShowAll show)) {
            return false;
        }
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (String name : context.catalogs().find(show.database()).tables()) {
            find(new TableName(show.database(), name))
                    .filter(MaterializedView::isOne)
                    .ifPresent(view -> rows.add(describe(name, view)));
        }
        context.stream(ConstantPlans.of(
                List.of(
                        new Field("view", Type.Scalar.VARCHAR),
                        new Field("fresh_partitions", Type.Scalar.INTEGER),
                        new Field("stale_partitions", Type.Scalar.INTEGER),
                        new Field("error", Type.Scalar.VARCHAR),
                        new Field("query", Type.Scalar.VARCHAR)),
                rows));
        return true;
    }

    private List<@Nullable Object> describe(String name, Table view) {
        String sql = MaterializedView.of(view).sql();
        try {
            Staleness staleness = new Freshness(plan(view, context.catalog())).staleness();
            return Arrays.asList(
                    name, staleness.fresh().size(), staleness.stale().size(), null, sql);
        } catch (TarnException e) {
            context.cursor().checkNotCancelled();
            return Arrays.asList(name, null, null, e.getMessage(), sql);
        }
    }

    void change(MaterializedViewStatement statement) {
        if (statement instanceof MaterializedViewStatement.Create create) {
            context.checkWritable("CREATE MATERIALIZED VIEW");
            create(create);
        } else if (statement instanceof MaterializedViewStatement.Refresh refresh) {
            context.checkWritable("REFRESH MATERIALIZED VIEW");
            refresh(refresh.view());
        } else if (statement instanceof MaterializedViewStatement.Drop drop) {
            context.checkWritable("DROP MATERIALIZED VIEW");
            if (!drop.ifExists() || find(drop.view()).isPresent()) {
                drop(drop.view());
            }
        }
    }

    private void create(MaterializedViewStatement.Create create) {
        Statement.CreateTable table = create.table();
        Catalogs.Place place = context.catalogs().find(table.table().database());
        MaterializedView definition = new MaterializedView(
                create.sql(), create.currentDatabase(), context.environment().zone());
        if (!place.catalog()
                .createTable(
                        place.database(),
                        table.table().table(),
                        definition.addedTo(table.schema()),
                        table.comment(),
                        table.ifNotExists(),
                        context.writeContext())) {
            return;
        }
        try {
            refresh(table.table());
        } catch (TarnException e) {
            place.catalog().dropTable(place.database(), table.table().table(), true);
            throw e;
        }
    }

    /** Returns the tables that the view's rows are now made from. */
    Lookups refresh(TableName name) {
        Lookups read = new Lookups(context.catalog());
        writes.change(context, pin(name), () -> plan(pin(name), read), query -> recompute(query, read));
        return read;
    }

    private void recompute(ViewQuery query, Lookups read) {
        LakeTable view = (LakeTable) query.table();
        Freshness freshness = new Freshness(query);
        if (freshness.staleness().stale().isEmpty()) {
            context.cursor().wrote(0);
        } else {
            addSources(view.maintainable().lineage(), read.sources());
            TableWrite write = view.writable().beginReplace(freshness.stalePartitions(), context.writeContext());
            WriteExecutor.Outcome outcome = writes.run(
                    context.inZone(MaterializedView.of(view).zone()),
                    write,
                    query.staleRows(freshness.staleness()),
                    Checkpoint.NONE);
            freshness.noteRefreshed(requireNonNull(outcome.committed().table()));
        }
        // A query that a view can answer reads all of the view's tables, so one signpost is enough.
        if (query.isRepeatable()) {
            query.select().rows().tables().stream()
                    .limit(1)
                    .forEach(source -> signposts().announce(source, view));
        }
    }

    /** This comes before the rows, so that a purge finds the view however the write ends. */
    private static void addSources(Lineage lineage, Set<String> ids) {
        Set<String> all = new HashSet<>(lineage.sources());
        if (all.addAll(ids)) {
            lineage.keepSources(all);
        }
    }

    private void drop(TableName name) {
        Table view = pin(name);
        List<Table> sources;
        try {
            sources = plan(view, context.catalog()).select().rows().tables();
        } catch (TarnException e) {
            // A view that no longer works can still be dropped. Its signpost then leads nowhere, which does no harm.
            sources = List.of();
        }
        Catalogs.Place place = context.catalogs().find(name.database());
        place.catalog().dropTable(place.database(), name.table(), false);
        sources.forEach(source -> signposts().withdraw(source, view));
    }

    private MaterializedViews signposts() {
        return context.catalogs().own().materializedViews();
    }

    private ViewQuery plan(Table view, Catalog catalog) {
        ViewQuery query;
        try {
            query = new ViewFinder(context).plan(view, catalog);
        } catch (TarnException e) {
            throw new TarnException(
                    e.kind(), "In the query of materialized view %s: %s".formatted(view.name(), e.getMessage()), e);
        }
        if (!query.fitsTable()) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "The query of materialized view %s now gives other columns than it holds. Drop it and create it again."
                            .formatted(view.name()));
        }
        return query;
    }

    private Optional<Table> find(TableName name) {
        return context.catalog().table(name);
    }

    private LakeTable pin(TableName name) {
        Table table = find(name)
                .orElseThrow(() -> new TarnException(
                        ErrorKind.NOT_FOUND,
                        "There is no materialized view '%s'.%s"
                                .formatted(
                                        name,
                                        Suggestions.didYouMean(
                                                name.table(),
                                                context.catalogs()
                                                        .find(name.database())
                                                        .tables()))));
        MaterializedView.of(table);
        return (LakeTable) table;
    }
}
