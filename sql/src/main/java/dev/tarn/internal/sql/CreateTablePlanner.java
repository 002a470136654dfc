package dev.tarn.internal.sql;

import dev.tarn.internal.sql.rel.Relation;
import dev.tarn.internal.sql.resolve.QueryResolver;
import dev.tarn.internal.sql.resolve.Relations;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.syntax.Command;
import dev.tarn.internal.vector.table.InvertedIndex;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.lake.LakeTable;
import dev.tarn.internal.vector.table.snapshot.SnapshotTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/** Plans CREATE TABLE in all its forms. */
final class CreateTablePlanner {
    private final StatementPlanner queries;
    private final QueryResolver resolver;
    private final Relations relations;

    CreateTablePlanner(StatementPlanner queries, QueryResolver resolver) {
        this.queries = queries;
        this.resolver = resolver;
        this.relations = resolver.relations();
    }

    Statement plan(Command.CreateTable create) {
        SqlNode query = create.query();
        Relation selected = query == null ? null : StatementPlanner.convert(query, resolver);
        LakeTable model = create.like() == null ? null : new WritePlanner(queries, resolver).stored(create.like());
        TableSchema schema = model == null
                ? Schemas.declared(create, selected == null ? List.of() : selected.fields(), resolver)
                : Schemas.like(create, model.schema());
        String comment =
                create.comment() == null && model != null ? model.comment().orElse(null) : create.comment();
        BoundPlan rows = query == null || selected == null
                ? null
                : queries.bind(
                        new InsertTarget(schema, Map.of(), SqlNodeList.EMPTY, query.getParserPosition()).fit(selected));
        List<InvertedIndex> indexes = new ArrayList<>(model == null ? List.of() : model.indexes());
        create.indexes()
                .forEach(index -> IndexDeclarations.add(
                        IndexDeclarations.declare(index, schema.fields(), resolver), indexes, index));
        return new Statement.CreateTable(
                relations.qualify(create.table()),
                schema.withNewIndexes(indexes),
                comment,
                create.ifNotExists(),
                rows,
                create.orReplace() ? replacing(create.table()) : null);
    }

    private Statement.Replacing replacing(SqlIdentifier name) {
        if (!relations.exists(name)) {
            return new Statement.Replacing(null, false);
        }
        LakeTable old = new WritePlanner(queries, resolver).target(name);
        return new Statement.Replacing(
                old,
                relations.tables().stream()
                        .anyMatch(read -> read instanceof SnapshotTable table
                                && table.directory().equals(old.directory())));
    }
}
