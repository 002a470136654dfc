package dev.tarn.internal.sql;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.rel.Relation;
import dev.tarn.internal.sql.resolve.QueryResolver;
import dev.tarn.internal.sql.resolve.Relations;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.statement.WriteStatement;
import dev.tarn.internal.sql.syntax.Nodes;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.syntax.WriteCommand;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.lake.LakeTable;
import dev.tarn.internal.vector.table.view.MaterializedView;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Plans one statement that changes or removes a table. */
final class WritePlanner {
    private final StatementPlanner queries;
    private final QueryResolver resolver;
    private final Relations relations;

    WritePlanner(StatementPlanner queries, QueryResolver resolver) {
        this.queries = queries;
        this.resolver = resolver;
        this.relations = resolver.relations();
    }

    Statement plan(WriteCommand command) {
        if (command instanceof WriteCommand.ShowCreateTable show) {
            return new Statement.ShowCreateTable(stored(show.table()));
        }
        return command instanceof WriteCommand.Call call
                ? new Procedures(call, this).plan()
                : new Statement.Write(planWrite(command));
    }

    private WriteStatement planWrite(WriteCommand command) {
        if (command instanceof WriteCommand.Insert insert) {
            return insert(insert);
        } else if (command instanceof WriteCommand.Change change) {
            return ChangePlanner.plan(change, target(change.target().table()), resolver, queries);
        } else if (command instanceof WriteCommand.Truncate truncate) {
            return truncate(truncate);
        } else if (command instanceof WriteCommand.AlterTable alter) {
            if (alter.clauses().stream().anyMatch(IndexPlanner::takes)) {
                return new IndexPlanner(this, resolver).alter("ALTER TABLE", alter.table(), alter.clauses());
            }
            LakeTable table = target(alter.table());
            return new WriteStatement.AlterTable(table, Alterations.of(alter.clauses(), table.schema(), resolver));
        } else if (command instanceof WriteCommand.DropPartitions drop) {
            LakeTable table = target(drop.table());
            return new WriteStatement.DropPartitions(
                    table,
                    drop.partitions().stream()
                            .map(written -> partition(table, written))
                            .toList(),
                    drop.ifExists());
        } else if (command instanceof WriteCommand.RenameTable rename) {
            return rename(rename);
        } else if (command instanceof WriteCommand.DropTable drop) {
            return new WriteStatement.DropTable(relations.qualify(drop.table()), drop.ifExists());
        }
        WriteCommand.DropDatabase drop = (WriteCommand.DropDatabase) command;
        return new WriteStatement.DropDatabase(
                relations.qualifyDatabase(drop.database()), drop.ifExists(), drop.cascade());
    }

    TableName qualifyStored(SqlIdentifier name) {
        return relations.qualifyStored(name);
    }

    TableName qualify(SqlIdentifier name) {
        return relations.qualify(name);
    }

    LakeTable target(SqlIdentifier name) {
        LakeTable table = stored(name);
        if (MaterializedView.isOne(table)) {
            throw SqlError.invalid(
                    name.getParserPosition(),
                    "'" + table.name() + "' is a materialized view, which only REFRESH MATERIALIZED VIEW changes.");
        }
        return table;
    }

    LakeTable stored(SqlIdentifier name) {

        Table table = relations.pin(relations.qualifyStored(name), name.getParserPosition());
        if (table instanceof LakeTable changeable) {
            return changeable;
        }
        throw SqlError.invalid(name.getParserPosition(), "'" + table.name() + "' can only be queried.");
    }

    /** Types a value that may read no column. */
    Expr constant(SqlNode value) {
        return resolver.constant(value);
    }

    private WriteStatement.Partition partition(Table table, Map<SqlIdentifier, SqlNode> written) {
        Map<SqlIdentifier, Expr> typed = new LinkedHashMap<>();
        written.forEach((key, value) -> typed.put(key, constant(value)));
        return typedPartition(table, typed);
    }

    static WriteStatement.Partition typedPartition(Table table, Map<SqlIdentifier, Expr> written) {
        Map<String, Expr> values = new LinkedHashMap<>();
        written.forEach((key, value) -> {
            Field field = partitionKey(table, key);
            if (values.put(field.name(), InsertTarget.fit(value, field, key.getParserPosition())) != null) {
                throw Schemas.twice(key, key.getSimple());
            }
        });
        return new WriteStatement.Partition(values);
    }

    private static Field partitionKey(Table table, SqlIdentifier key) {
        List<Field> fields = table.schema().fields();
        Field field = fields.get(
                Schemas.find(SqlNodeList.of(key), Field.names(fields)).get(0));
        if (!table.schema().partitionKeys().contains(field.name())) {
            throw SqlError.invalid(
                    key.getParserPosition(),
                    "Table " + table.name() + " is not partitioned by '" + field.name() + "'.");
        }
        return field;
    }

    private WriteStatement insert(WriteCommand.Insert insert) {
        LakeTable table = target(insert.table());
        insert.dynamicKeys().forEach(key -> partitionKey(table, key));
        WriteStatement.Partition partition = partition(table, insert.partition());
        return new WriteStatement.Insert(
                table, inserted(insert, table.schema(), partition.values()), insert.overwrite() ? partition : null);
    }

    /** Returns the rows of an INSERT, with the columns of its table. */
    BoundPlan inserted(WriteCommand.Insert insert, TableSchema schema, Map<String, Expr> partition) {
        SqlNode query = insert.query();
        InsertTarget target = new InsertTarget(
                schema,
                partition,
                insert.byName() && query != null ? columnsOf(query, insert) : insert.columns(),
                (query == null ? insert.table() : query).getParserPosition());
        return query == null ? queries.bind(target.rowOfDefaults()) : rows(target.withDefaults(query), target);
    }

    /** Returns the list of columns that BY NAME stands for. */
    private SqlNodeList columnsOf(SqlNode query, WriteCommand.Insert insert) {
        SqlParserPos position = query.getParserPosition();
        if (!insert.columns().isEmpty() || query.getKind() == SqlKind.VALUES) {
            throw SqlError.invalid(
                    position,
                    "BY NAME takes its names from a SELECT, and goes with neither VALUES nor a list of columns.");
        }
        SqlNodeList columns = new SqlNodeList(position);
        resolver.resolve(query).names().forEach(name -> columns.add(new SqlIdentifier(name, position)));
        return columns;
    }

    private BoundPlan rows(SqlNode query, InsertTarget target) {
        resolver.expect(query, target.columns());
        Optional<List<List<Expr>>> constants =
                query.getKind() == SqlKind.VALUES ? resolver.constantRows((SqlCall) query) : Optional.empty();
        return constants
                .map(cells -> queries.bind(target.fit(cells)))
                .orElseGet(() -> queries.bind(target.fit(StatementPlanner.convert(query, resolver))));
    }

    private WriteStatement truncate(WriteCommand.Truncate truncate) {
        LakeTable table = target(truncate.table());
        WriteStatement.Partition partition = partition(table, truncate.partition());
        Relation all = StatementPlanner.convert(Nodes.selectAll(truncate.table()), resolver);
        List<Expr> columns = all.columns();
        List<String> names = all.names();
        List<Expr> keys = partition.values().keySet().stream()
                .map(key -> columns.get(names.indexOf(key)))
                .toList();
        Relation removed =
                all.filter(Expressions.same(keys, List.copyOf(partition.values().values())));
        return new WriteStatement.Truncate(
                table, partition, queries.bind(removed.project(List.of(Expr.Literal.TRUE), List.of("removed"))));
    }

    /** A new name without a database stays in the table's database, whichever is current. */
    private WriteStatement rename(WriteCommand.RenameTable rename) {
        SqlIdentifier table = rename.table();
        SqlIdentifier newName = rename.newName().isSimple()
                ? table.setName(table.names.size() - 1, rename.newName().getSimple())
                : rename.newName();
        return new WriteStatement.RenameTable(relations.qualifyStored(table), relations.qualify(newName));
    }
}
