package dev.tarn.internal.sql;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.bind.Binder;
import dev.tarn.internal.sql.lower.Lowering;
import dev.tarn.internal.sql.mask.QueryMask;
import dev.tarn.internal.sql.mask.Relations;
import dev.tarn.internal.sql.mask.Slots;
import dev.tarn.internal.sql.optimize.Optimizer;
import dev.tarn.internal.sql.statement.Analysis;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.Lowered;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.syntax.Command;
import dev.tarn.internal.sql.syntax.Nodes;
import dev.tarn.internal.sql.typing.MapLookups;
import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;

/** Plans one parsed statement. */
final class StatementPlanner {
    private final Slots slots;
    private final Relations relations;
    private final String database;

    StatementPlanner(Slots slots, Relations relations, String database) {
        this.slots = slots;
        this.relations = relations;
        this.database = database;
    }

    /** @param forCache whether a query's plan should serve other values of its literals too */
    Statement plan(Command command, boolean forCache) {
        QueryMask mask = new QueryMask(slots, relations, forCache && command instanceof Command.Select);
        if (command instanceof Command.Select select) {
            return select(select.query(), mask);
        } else if (command instanceof Command.Explain explain) {
            return new Statement.Explain(select(explain.query(), mask), explain.analyze());
        } else if (command instanceof Command.Cache cache) {
            return new Statement.Cache(bind(lower(cache.query(), mask)));
        } else if (command instanceof Command.Describe describe) {
            return describe(describe.subject(), mask);
        } else if (command instanceof Command.Write write) {
            return new WritePlanner(this, mask).plan(write.command());
        } else if (command instanceof Command.CreateTable create) {
            return new CreateTablePlanner(this, mask).plan(create);
        } else if (command instanceof Command.CreateDatabase create) {
            return new Statement.CreateDatabase(relations.qualifyDatabase(create.name()), create.ifNotExists());
        } else if (command instanceof Command.OnView view) {
            return new Statement.OnView(
                    ViewPlanner.plan(view.command(), mask, slots.tokens().sql(), database));
        } else if (command instanceof Command.OnMaterializedView view) {
            return new Statement.OnMaterializedView(MaterializedViewPlanner.plan(
                    view.command(), mask, slots.tokens().sql(), database));
        } else if (command instanceof Command.OnIndex index) {
            return new IndexPlanner(new WritePlanner(this, mask), mask).plan(index.command());
        } else if (command instanceof Command.Set set) {
            return new Statement.Set(set.name(), set.value());
        } else if (command instanceof Command.ShowSettings) {
            return new Statement.ShowSettings();
        } else if (command instanceof Command.Analyze analyze) {
            return analyze(analyze, mask);
        } else if (command instanceof Command.Copy copy) {
            return CopyPlanner.plan(copy, mask, this::bind);
        } else if (command instanceof Command.Use use) {
            return new Statement.Use(relations.qualifyDatabase(use.database()));
        } else if (command instanceof Command.ShowTables show) {
            return new Statement.ShowTables(
                    show.database() == null ? database : relations.qualifyDatabase(show.database()));
        } else if (command instanceof Command.ShowDatabases show) {
            return new Statement.ShowDatabases(
                    show.catalog() == null ? database : String.join(".", show.catalog().names) + ".");
        } else if (command instanceof Command.CreateCatalog create) {
            return new Statement.CreateCatalog(
                    create.name().getSimple(), create.ifNotExists(), Schemas.options(create.properties()));
        } else if (command instanceof Command.DropCatalog drop) {
            return new Statement.DropCatalog(drop.name().getSimple(), drop.ifExists());
        } else if (command instanceof Command.ShowCatalogs) {
            return new Statement.ShowCatalogs();
        }
        throw new IllegalStateException("no way to plan " + command.getClass().getSimpleName());
    }

    private Statement.Select select(SqlNode query, QueryMask mask) {
        Plan plan = lower(query, mask);
        return new Statement.Select(
                bind(plan), new Lowered(plan, List.copyOf(relations.sources()), Map.copyOf(relations.views())));
    }

    static Plan lower(SqlNode query, QueryMask mask) {
        Plan plan = Lowering.lower(Binder.bind(query, mask), mask);
        if (Plans.width(plan) > Limits.COLUMNS) {
            throw new TarnException(ErrorKind.LIMIT_EXCEEDED, "The result has more than 10,000 columns.");
        }
        MapLookups.check(plan);
        return plan;
    }

    BoundPlan bind(Plan plan) {
        return new BoundPlan(
                Optimizer.optimize(plan, relations.tables()), List.copyOf(relations.tables()), slots.physicalValues());
    }

    private Statement analyze(Command.Analyze analyze, QueryMask mask) {
        Table table = relations.pin(
                relations.qualify(analyze.table()), analyze.table().getParserPosition());
        List<String> names = Field.names(table.schema().fields());
        List<Integer> columns =
                analyze.columns().isEmpty() ? Plans.range(0, names.size()) : Schemas.find(analyze.columns(), names);
        Analysis analysis = Analysis.of(lower(Nodes.selectAll(analyze.table()), mask), columns);
        return new Statement.Analyze(analysis, bind(analysis.plan()));
    }

    private Statement describe(SqlNode subject, QueryMask mask) {
        return new Statement.Describe(mask.source(subject)
                .filter(source ->
                        relations.view(source, subject.getParserPosition()).isEmpty())
                .map(source ->
                        relations.pin(source, subject.getParserPosition()).schema())
                .orElseGet(() ->
                        TableSchema.of(lower(subject.isA(SqlKind.QUERY) ? subject : Nodes.selectAll(subject), mask)
                                .fields())));
    }
}
