package dev.tarn.internal.sql;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.convert.Binder;
import dev.tarn.internal.sql.expand.Expansion;
import dev.tarn.internal.sql.expand.MapLookups;
import dev.tarn.internal.sql.optimize.Optimizer;
import dev.tarn.internal.sql.rel.Relation;
import dev.tarn.internal.sql.resolve.PivotValues;
import dev.tarn.internal.sql.resolve.QueryResolver;
import dev.tarn.internal.sql.resolve.Relations;
import dev.tarn.internal.sql.resolve.Slots;
import dev.tarn.internal.sql.statement.Analysis;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.LogicalQuery;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.statement.TemporaryStatement;
import dev.tarn.internal.sql.syntax.Command;
import dev.tarn.internal.sql.syntax.Nodes;
import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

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

    /**
     * @param forCache whether a query's plan should serve other values of its literals too
     * @param pivotValues null where no query can be run to find them
     */
    Statement plan(Command command, boolean forCache, @Nullable PivotValues pivotValues) {
        QueryResolver resolver = new QueryResolver(slots, relations, forCache && command instanceof Command.Select);
        if (pivotValues != null
                && !(command instanceof Command.OnView || command instanceof Command.OnMaterializedView)) {
            resolver.allowPivots(pivotValues);
        }
        Optional<TemporaryStatement> temporary = new TemporaryPlanner(this, resolver)
                .plan(command, slots.tokens().sql(), database);
        if (temporary.isPresent()) {
            return new Statement.OnTemporary(temporary.get());
        } else if (command instanceof Command.Select select) {
            return select(select.query(), resolver);
        } else if (command instanceof Command.Explain explain) {
            return new Statement.Explain(select(explain.query(), resolver), explain.analyze());
        } else if (command instanceof Command.Cache cache) {
            return new Statement.Cache(bind(convert(cache.query(), resolver)));
        } else if (command instanceof Command.Describe describe) {
            return describe(describe.subject(), resolver);
        } else if (command instanceof Command.Write write) {
            return new WritePlanner(this, resolver).plan(write.command());
        } else if (command instanceof Command.CreateTable create) {
            return new CreateTablePlanner(this, resolver).plan(create);
        } else if (command instanceof Command.CreateDatabase create) {
            return new Statement.CreateDatabase(relations.qualifyDatabase(create.name()), create.ifNotExists());
        } else if (command instanceof Command.OnView view) {
            return new Statement.OnView(
                    ViewPlanner.plan(view.command(), resolver, slots.tokens().sql(), database));
        } else if (command instanceof Command.OnMaterializedView view) {
            return new Statement.OnMaterializedView(MaterializedViewPlanner.plan(
                    view.command(), resolver, slots.tokens().sql(), database));
        } else if (command instanceof Command.OnIndex index) {
            return new IndexPlanner(new WritePlanner(this, resolver), resolver).plan(index.command());
        } else if (command instanceof Command.Set set) {
            return new Statement.Set(set.name(), set.value());
        } else if (command instanceof Command.ShowSettings) {
            return new Statement.ShowSettings();
        } else if (command instanceof Command.Analyze analyze) {
            return analyze(analyze, resolver);
        } else if (command instanceof Command.Copy copy) {
            return CopyPlanner.plan(copy, resolver, this);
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

    private Statement.Select select(SqlNode query, QueryResolver resolver) {
        Relation plan = convert(query, resolver);
        return new Statement.Select(
                bind(plan), new LogicalQuery(plan, List.copyOf(relations.sources()), Map.copyOf(relations.views())));
    }

    /** Resolves, validates and converts a query, and expands it into plain operators. */
    static Relation convert(SqlNode query, QueryResolver resolver) {
        Relation rows = Expansion.expand(Binder.bind(query, resolver), resolver);
        if (rows.names().size() > Limits.COLUMNS) {
            throw new TarnException(ErrorKind.LIMIT_EXCEEDED, "The result has more than 10,000 columns.");
        }
        MapLookups.check(rows.rel());
        return rows;
    }

    BoundPlan bind(Relation rows) {
        return bind(Optimizer.optimize(rows, relations.tables()));
    }

    BoundPlan bind(Plan plan) {
        return new BoundPlan(plan, List.copyOf(relations.tables()), slots.physicalValues());
    }

    private Statement analyze(Command.Analyze analyze, QueryResolver resolver) {
        Table table = relations.pin(
                relations.qualifyStored(analyze.table()), analyze.table().getParserPosition());
        List<String> names = Field.names(table.schema().fields());
        List<Integer> columns =
                analyze.columns().isEmpty() ? Plans.range(0, names.size()) : Schemas.find(analyze.columns(), names);
        Relation scan = convert(Nodes.selectAll(analyze.table()), resolver);
        Analysis analysis = Analysis.of(scan.fields(), columns);
        return new Statement.Analyze(analysis, bind(analysis.query(scan)));
    }

    private Statement describe(SqlNode subject, QueryResolver resolver) {
        return new Statement.Describe(resolver.source(subject)
                .filter(source ->
                        relations.view(source, subject.getParserPosition()).isEmpty())
                .map(source ->
                        relations.pin(source, subject.getParserPosition()).schema())
                .orElseGet(() -> TableSchema.of(
                        convert(subject.isA(SqlKind.QUERY) ? subject : Nodes.selectAll(subject), resolver)
                                .fields())));
    }
}
