package dev.tarn.internal.sql;

import dev.tarn.internal.sql.catalog.Temporary;
import dev.tarn.internal.sql.rel.Relation;
import dev.tarn.internal.sql.resolve.QueryResolver;
import dev.tarn.internal.sql.resolve.Relations;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.TemporaryStatement;
import dev.tarn.internal.sql.syntax.Command;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.syntax.ViewCommand;
import dev.tarn.internal.sql.syntax.WriteCommand;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.change.RowAction;
import dev.tarn.internal.vector.table.view.View;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Util;

/** Plans the statements that make, change or remove a temporary table or view. */
final class TemporaryPlanner {
    private final StatementPlanner queries;
    private final QueryResolver resolver;
    private final Relations relations;

    TemporaryPlanner(StatementPlanner queries, QueryResolver resolver) {
        this.queries = queries;
        this.resolver = resolver;
        this.relations = resolver.relations();
    }

    /**
     * Returns nothing for any other statement.
     *
     * @param database the current one
     */
    Optional<TemporaryStatement> plan(Command command, String sql, String database) {
        if (command instanceof Command.CreateTable create && create.temporary()) {
            return Optional.of(createTable(create));
        } else if (command instanceof Command.OnView on) {
            if (on.command() instanceof ViewCommand.Create create && create.temporary()) {
                return Optional.of(createView(create, sql.substring(create.start(), create.end()), database));
            } else if (on.command() instanceof ViewCommand.Drop drop) {
                return relations
                        .temporary(drop.view())
                        .map(found -> new TemporaryStatement.Drop(view(found, drop.view())));
            }
        }
        return command instanceof Command.Write write ? write(write.command()) : Optional.empty();
    }

    private Optional<TemporaryStatement> write(WriteCommand command) {
        if (command instanceof WriteCommand.Insert insert
                && !insert.overwrite()
                && insert.partition().isEmpty()
                && insert.dynamicKeys().isEmpty()) {
            return table(insert.table())
                    .map(table -> new TemporaryStatement.Insert(
                            table,
                            new WritePlanner(queries, resolver)
                                    .inserted(insert, table.rows().schema(), Map.of())));
        } else if (command instanceof WriteCommand.Change change) {
            return table(change.target().table()).map(table -> change(change, table));
        } else if (command instanceof WriteCommand.Truncate truncate
                && truncate.partition().isEmpty()) {
            SqlIdentifier name = truncate.table();
            WriteCommand.Target target = new WriteCommand.Target(name, name.getComponent(name.names.size() - 1));
            return table(name)
                    .map(table -> change(
                            WriteCommand.Change.of(target, null, null, RowAction.DELETE, SqlNodeList.EMPTY, List.of()),
                            table));
        }
        return command instanceof WriteCommand.DropTable drop
                ? table(drop.table()).map(TemporaryStatement.Drop::new)
                : Optional.empty();
    }

    private TemporaryStatement change(WriteCommand.Change change, Temporary.OfTable table) {
        ChangePlanner planner = new ChangePlanner(
                change, table.numbered(), table.rows().schema().fields(), resolver);
        return new TemporaryStatement.Change(planner.verb(), table, planner.changes(queries));
    }

    private TemporaryStatement createTable(Command.CreateTable create) {
        SqlParserPos position = create.table().getParserPosition();
        String name = newName(create.table());
        if (create.like() != null
                || !create.primaryKeys().isEmpty()
                || !create.partitionKeys().isEmpty()
                || !create.indexes().isEmpty()
                || !create.options().isEmpty()) {
            throw SqlError.unsupported(
                    position, "A temporary table with LIKE, PRIMARY KEY, PARTITIONED BY, an index or options");
        }
        SqlNode query = create.query();
        Relation selected = query == null ? null : StatementPlanner.convert(query, resolver);
        TableSchema schema = Schemas.declared(create, selected == null ? List.of() : selected.fields(), resolver);
        BoundPlan rows = selected == null
                ? null
                : queries.bind(new InsertTarget(schema, Map.of(), SqlNodeList.EMPTY, position).fit(selected));
        return new TemporaryStatement.CreateTable(name, schema, rows, create.orReplace(), create.ifNotExists());
    }

    private TemporaryStatement createView(ViewCommand.Create create, String query, String database) {
        SqlParserPos position = create.view().getParserPosition();
        String name = newName(create.view());
        ViewPlanner.checkNoParameters(query, position);
        List<String> columns = SqlIdentifier.simpleNames(create.columns());
        ViewPlanner.named(StatementPlanner.convert(create.query(), resolver), columns, create.view());
        String listed = Relations.temporaryName(name).toString();
        if (create.orReplace()
                && relations.views().keySet().stream()
                        .anyMatch(read -> read.toString().equalsIgnoreCase(listed))) {
            throw SqlError.invalid(position, "The view '" + name + "' would read itself.");
        }
        return new TemporaryStatement.CreateView(
                new View(name, database, columns, query), create.orReplace(), create.ifNotExists());
    }

    private static String newName(SqlIdentifier name) {
        if (name.isStar() || !Relations.isTemporaryPlace(name)) {
            throw SqlError.invalid(
                    name.getParserPosition(), "A temporary table or view is in no database. Give it a bare name.");
        }
        return Util.last(name.names);
    }

    private Optional<Temporary.OfTable> table(SqlIdentifier name) {
        return relations.temporary(name).map(found -> {
            if (found instanceof Temporary.OfTable table) {
                return table;
            }
            throw SqlError.invalid(name.getParserPosition(), "'" + name + "' is a view, but a table is needed here.");
        });
    }

    private static Temporary view(Temporary found, SqlIdentifier name) {
        if (found instanceof Temporary.OfTable) {
            throw SqlError.invalid(name.getParserPosition(), "'" + name + "' is a table, not a view.");
        }
        return found;
    }
}
