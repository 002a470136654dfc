package dev.tarn.internal.sql;

import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.rel.Relation;
import dev.tarn.internal.sql.resolve.QueryResolver;
import dev.tarn.internal.sql.resolve.Relations;
import dev.tarn.internal.sql.rewrite.Slicing;
import dev.tarn.internal.sql.statement.MaterializedViewStatement;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.syntax.Command;
import dev.tarn.internal.sql.syntax.MaterializedViewCommand;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.table.TableSchema;
import java.util.List;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Plans the statements about materialized views. */
final class MaterializedViewPlanner {
    private MaterializedViewPlanner() {}

    /** @param database the current one */
    static MaterializedViewStatement plan(
            MaterializedViewCommand command, QueryResolver resolver, String sql, String database) {
        Relations relations = resolver.relations();
        if (command instanceof MaterializedViewCommand.Create create) {
            String query = sql.substring(create.start(), create.end());
            return new MaterializedViewStatement.Create(table(create, resolver, query), query, database);
        } else if (command instanceof MaterializedViewCommand.Refresh refresh) {
            return new MaterializedViewStatement.Refresh(relations.qualifyStored(refresh.view()));
        } else if (command instanceof MaterializedViewCommand.Drop drop) {
            return new MaterializedViewStatement.Drop(relations.qualifyStored(drop.view()), drop.ifExists());
        }
        SqlIdentifier within = ((MaterializedViewCommand.ShowAll) command).database();
        return new MaterializedViewStatement.ShowAll(within == null ? database : relations.qualifyDatabase(within));
    }

    private static Statement.CreateTable table(
            MaterializedViewCommand.Create create, QueryResolver resolver, String query) {
        Command.CreateTable written = create.table();
        SqlParserPos position = written.table().getParserPosition();
        ViewPlanner.checkNoParameters(query, position);
        Relation rows = ViewPlanner.named(
                StatementPlanner.convert(create.query(), resolver),
                SqlIdentifier.simpleNames(create.columns()),
                written.table());
        resolver.relations().checkStorable(position);
        TableSchema schema = Schemas.declared(written, rows.fields(), resolver);
        if (schema.options().containsKey("primary-key")) {
            throw SqlError.invalid(
                    position, "A materialized view cannot have a primary key, which would merge its rows.");
        }
        if (schema.partitionKeys().isEmpty()) {
            List<String> inherited =
                    Slicing.of(
                                    rows,
                                    resolver.relations().tables(),
                                    Plans.range(0, rows.names().size()))
                            .columns()
                            .stream()
                            .map(Field.names(schema.fields())::get)
                            .toList();
            schema = new TableSchema(schema.columns(), inherited, List.of(), schema.options());
        }
        return new Statement.CreateTable(
                resolver.relations().qualify(written.table()),
                schema,
                written.comment(),
                written.ifNotExists(),
                null,
                null);
    }
}
