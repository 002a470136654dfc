package dev.tarn.internal.sql;

import dev.tarn.internal.sql.mask.QueryMask;
import dev.tarn.internal.sql.mask.Relations;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.syntax.Command;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.util.List;
import java.util.Map;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;

/** Plans CREATE TABLE in all its forms. */
final class CreateTablePlanner {
    private final StatementPlanner queries;
    private final QueryMask mask;
    private final Relations relations;

    CreateTablePlanner(StatementPlanner queries, QueryMask mask) {
        this.queries = queries;
        this.mask = mask;
        this.relations = mask.relations();
    }

    Statement plan(Command.CreateTable create) {
        SqlNode query = create.query();
        Plan selected = query == null ? null : StatementPlanner.lower(query, mask);
        LakeTable model = create.like() == null ? null : new WritePlanner(queries, mask).stored(create.like());
        TableSchema schema = model == null
                ? Schemas.declared(create, selected == null ? List.of() : selected.fields(), mask)
                : Schemas.like(create, model.schema());
        String comment =
                create.comment() == null && model != null ? model.comment().orElse(null) : create.comment();
        BoundPlan rows = query == null || selected == null
                ? null
                : queries.bind(
                        new InsertTarget(schema, Map.of(), SqlNodeList.EMPTY, query.getParserPosition()).fit(selected));
        return new Statement.CreateTable(
                relations.qualify(create.table()), schema, comment, create.ifNotExists(), rows);
    }
}
