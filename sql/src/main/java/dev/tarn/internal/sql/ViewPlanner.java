package dev.tarn.internal.sql;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.parse.Parser;
import dev.tarn.internal.sql.rel.Relation;
import dev.tarn.internal.sql.resolve.QueryResolver;
import dev.tarn.internal.sql.resolve.Relations;
import dev.tarn.internal.sql.resolve.Slots;
import dev.tarn.internal.sql.statement.ViewStatement;
import dev.tarn.internal.sql.syntax.Command;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.syntax.ViewCommand;
import dev.tarn.internal.sql.text.SqlText;
import dev.tarn.internal.sql.text.Tokens;
import dev.tarn.internal.vector.table.view.View;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Plans the statements about views, and the queries that views stand for. */
final class ViewPlanner {
    private ViewPlanner() {}

    /** @param database the current one */
    static ViewStatement plan(ViewCommand command, QueryResolver resolver, String sql, String database) {
        Relations relations = resolver.relations();
        if (command instanceof ViewCommand.Create create) {
            return create(create, resolver, sql.substring(create.start(), create.end()), database);
        } else if (command instanceof ViewCommand.Drop drop) {
            return new ViewStatement.Drop(relations.qualify(drop.view()), drop.ifExists());
        } else if (command instanceof ViewCommand.ShowAll show) {
            return new ViewStatement.ShowAll(
                    show.database() == null ? database : relations.qualifyDatabase(show.database()));
        }
        return new ViewStatement.ShowCreate(relations.qualifyStored(((ViewCommand.ShowCreate) command).view()));
    }

    private static ViewStatement create(
            ViewCommand.Create create, QueryResolver resolver, String query, String database) {
        TableName name = resolver.relations().qualify(create.view());
        SqlParserPos position = create.view().getParserPosition();
        checkNoParameters(query, position);
        List<String> columns = SqlIdentifier.simpleNames(create.columns());
        named(StatementPlanner.convert(create.query(), resolver), columns, create.view());
        resolver.relations().checkStorable(position);
        if (create.orReplace()
                && resolver.relations().views().keySet().stream()
                        .anyMatch(read -> read.toString().equalsIgnoreCase(name.toString()))) {
            throw SqlError.invalid(position, "The view '" + name + "' would read itself.");
        }
        return new ViewStatement.Create(
                name.database(),
                new View(name.table(), database, columns, query),
                create.orReplace(),
                create.ifNotExists());
    }

    /** Returns the rows of a view, not yet optimized, over the tables of the statement that reads it. */
    static Relation expand(View view, Relations relations) {
        try {
            Tokens tokens = Tokens.of(view.sql());
            if (!(Parser.parse(tokens) instanceof Command.Select select)) {
                throw new SqlError(ErrorKind.SYNTAX, 0, "A query is expected here.");
            }
            QueryResolver resolver = new QueryResolver(new Slots(tokens, List.of()), relations, false);
            return named(StatementPlanner.convert(select.query(), resolver), view.columns(), select.query());
        } catch (SqlError e) {
            TarnException inside = e.locate(view.sql());
            throw inside.kind() == ErrorKind.LIMIT_EXCEEDED
                    ? new TarnException(inside.kind(), String.valueOf(e.getMessage()))
                    : new TarnException(
                            inside.kind(), "The view '" + view.name() + "' no longer works. " + inside.getMessage());
        }
    }

    static void checkNoParameters(String query, SqlParserPos position) {
        if (SqlText.parameterCount(query) > 0) {
            throw SqlError.invalid(position, "A view cannot take parameters. Write the values into its query.");
        }
    }

    static Relation named(Relation rows, List<String> columns, SqlNode place) {
        return new Relation(rows.rel(), QueryResolver.rename(rows.names(), columns, place));
    }
}
