package dev.tarn.internal.sql;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Relation;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.resolve.QueryResolver;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.WriteStatement;
import dev.tarn.internal.sql.syntax.WriteCommand;
import dev.tarn.internal.sql.syntax.WriteCommand.Clause;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableColumn;
import dev.tarn.internal.vector.table.TableSchema;
import dev.tarn.internal.vector.table.change.RowAction;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.sql.SqlNode;

/**
 * Plans UPDATE, DELETE or MERGE as a query that returns the changes, in the layout of {@link RowAction}.
 *
 * <p>The statement's expressions are first bound as the select list of an ordinary query, so that they may hold all
 * that a query may, and so that its conditions prune as a query's do. Each row is then given the number of the first
 * clause that applies to it, and each value is computed only for the rows of its own clause.
 */
final class ChangePlanner {
    private static final Type NUMBER = Type.Scalar.BIGINT;

    private final WriteCommand.Change change;
    private final QueryResolver resolver;
    private final Table target;
    private final List<Field> fields;
    private final ChangeQuery query;

    /** @param target has the table's {@code fields}, and then a column that identifies a row if it has no primary key */
    ChangePlanner(WriteCommand.Change change, Table target, List<Field> fields, QueryResolver resolver) {
        this.change = change;
        this.resolver = resolver;
        this.target = target;
        this.fields = fields;
        this.query = new ChangeQuery(
                change,
                resolver.relations().nameUnlisted(target),
                Field.names(target.schema().fields()));
    }

    /**
     * A clause, with its expressions as places in the select list.
     *
     * @param values by the column that they are for
     */
    private record Placed(Clause clause, int applies, Map<Integer, Integer> values) {}

    static WriteStatement plan(
            WriteCommand.Change change, LakeTable table, QueryResolver resolver, StatementPlanner queries) {
        LakeTable target = table.asTarget();
        ChangePlanner planner = new ChangePlanner(change, target, table.schema().fields(), resolver);
        return new WriteStatement.Change(planner.verb(), target, planner.actions(), planner.changes(queries));
    }

    private Set<RowAction> actions() {
        return change.clauses().stream().map(Clause::action).collect(Collectors.toSet());
    }

    String verb() {
        return change.source() == null ? actions().iterator().next().name() : "MERGE";
    }

    BoundPlan changes(StatementPlanner queries) {
        List<Placed> clauses = change.clauses().stream().map(this::place).toList();
        RelNode selected =
                StatementPlanner.convert(query.build(identity()), resolver).rel();
        RelNode input = RelParts.belowProjection(selected);
        List<Expr> items = RelParts.outputs(selected);
        RelNode numbered = Rels.append(input, List.of(firstThatApplies(clauses, items)));
        Expr number = new Expr.ColumnRef(Rels.width(input), NUMBER);
        RelNode acting = Rels.filter(
                numbered, change.source() == null ? List.of() : List.of(new Expr.Not(new Expr.IsNull(number))));
        List<Expr> layout = layOut(clauses, items, number);
        BoundPlan changes =
                queries.bind(new Relation(Rels.project(acting, layout), Collections.nCopies(layout.size(), "change")));

        return change.source() == null ? changes : groupedByKey(changes);
    }

    /** Without a primary key, the column after the table's own says where a row is stored. */
    private List<String> identity() {
        TableSchema schema = target.schema();
        return schema.primaryKeys().isEmpty()
                ? List.of(schema.fields().get(fields.size()).name())
                : schema.primaryKeys();
    }

    private Placed place(Clause clause) {
        List<String> names = Field.names(fields);
        List<Integer> columns =
                clause.columns().isEmpty() ? Plans.range(0, fields.size()) : Schemas.find(clause.columns(), names);
        // DEFAULT is not reserved, and as everywhere a column of that name comes first.
        boolean hasColumnNamedDefault = names.stream().anyMatch("default"::equalsIgnoreCase);
        Map<Integer, Integer> values = new HashMap<>();
        if (clause.action() != RowAction.DELETE && clause.values() != null) {
            List<SqlNode> written =
                    clause.values().isEmpty() ? query.sourceColumns(names, clause.position()) : clause.values();
            InsertTarget.checkWidth(columns.size(), written.size(), clause.position());
            for (int i = 0; i < columns.size(); i++) {
                SqlNode value = hasColumnNamedDefault
                        ? written.get(i)
                        : Defaults.resolve(written.get(i), declared(columns.get(i)));
                values.put(columns.get(i), query.select(value, clause.match()));
            }
        }
        return new Placed(clause, query.selectApplies(clause), values);
    }

    private static Expr firstThatApplies(List<Placed> clauses, List<Expr> items) {
        List<Expr> operands = new ArrayList<>();
        for (int i = 0; i < clauses.size(); i++) {
            operands.add(items.get(clauses.get(i).applies()));
            operands.add(Expressions.bigint(i));
        }
        operands.add(Expressions.nullOf(NUMBER));
        return new Expr.Case(operands, NUMBER);
    }

    /** The select list begins with the target's columns. */
    private List<Expr> layOut(List<Placed> clauses, List<Expr> items, Expr number) {
        List<Expr> layout = new ArrayList<>();
        layout.add(byClause(
                number,
                clauses,
                placed -> Expressions.bigint(placed.clause().action().code())));
        for (int column : Plans.range(0, fields.size())) {
            layout.add(byClause(number, clauses, placed -> newValue(placed, column, items)));
        }
        layout.addAll(
                target.schema().primaryKeys().isEmpty()
                        ? List.of(items.get(fields.size()))
                        : items.subList(0, fields.size()));
        return layout;
    }

    private Expr newValue(Placed placed, int column, List<Expr> items) {
        Field field = fields.get(column);
        Integer place = placed.values().get(column);
        if (place != null) {
            return InsertTarget.fit(items.get(place), field, placed.clause().position());
        }
        return switch (placed.clause().action()) {
            case INSERT -> Defaults.of(declared(column));
            case UPDATE -> items.get(column);
            case DELETE -> Expressions.nullOf(field.type());
        };
    }

    private TableColumn declared(int column) {
        return target.schema().columns().get(column);
    }

    private static Expr byClause(Expr number, List<Placed> clauses, Function<Placed, Expr> value) {
        List<Expr> operands = new ArrayList<>();
        for (int i = 0; i < clauses.size() - 1; i++) {
            operands.add(new Expr.Compare(Comparison.EQUAL, number, Expressions.bigint(i)));
            operands.add(value.apply(clauses.get(i)));
        }
        Expr last = value.apply(clauses.get(clauses.size() - 1));
        return operands.isEmpty() ? last : new Expr.Case(Expressions.concat(operands, List.of(last)), last.type());
    }

    /** Lets the writer notice a row that is matched twice without remembering every key. */
    private BoundPlan groupedByKey(BoundPlan changes) {
        List<String> names = Field.names(fields);
        List<SortKey> keys = target.schema().primaryKeys().stream()
                .map(key -> new SortKey(1 + fields.size() + names.indexOf(key), false, false))
                .toList();
        return keys.isEmpty()
                ? changes
                : new BoundPlan(new Plan.Sort(changes.plan(), keys), changes.tables(), changes.parameters());
    }
}
