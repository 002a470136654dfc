package dev.tarn.internal.sql;

import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.resolve.QueryResolver;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.syntax.Command;
import dev.tarn.internal.sql.syntax.Nodes;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlNode;

/** Plans {@code COPY}. */
final class CopyPlanner {
    private CopyPlanner() {}

    /** Rows, and the order that a query gave them, by columns that may follow the query's own. */
    private record Ordered(Plan rows, List<SortKey> order) {}

    static Statement plan(Command.Copy copy, QueryResolver resolver, StatementPlanner queries) {
        Map<String, String> options = new LinkedHashMap<>();
        for (Command.Option option : copy.options()) {
            if (options.put(option.key().toLowerCase(Locale.ROOT), option.value()) != null) {
                throw SqlError.invalid(option.position(), "The option '" + option.key() + "' is given twice.");
            }
        }
        SqlNode query = copy.source() instanceof SqlIdentifier ? Nodes.selectAll(copy.source()) : copy.source();
        BoundPlan bound = queries.bind(StatementPlanner.convert(query, resolver));
        Plan rows = bound.plan();
        List<Integer> keys = Schemas.find(copy.partitionBy(), Field.names(rows.fields()));
        for (int i = 0; i < keys.size(); i++) {
            Field key = rows.fields().get(keys.get(i));
            if (key.type().isNested()) {
                throw SqlError.invalid(
                        copy.partitionBy().get(i).getParserPosition(),
                        "A directory cannot be named by '%s', which is %s.".formatted(key.name(), key.type()));
            }
        }
        return new Statement.Copy(
                queries.bind(keys.isEmpty() ? rows : sortedBy(keys, rows)), resolver.text(copy.path()), options, keys);
    }

    /** Brings each partition's rows together, and keeps the query's order among them. */
    private static Plan sortedBy(List<Integer> keys, Plan rows) {
        Ordered ordered = exposeOrder(rows, false);
        List<SortKey> order = new ArrayList<>();
        keys.forEach(key -> order.add(new SortKey(key, false, false)));
        ordered.order().stream().filter(key -> !keys.contains(key.column())).forEach(order::add);
        Plan sorted = new Plan.Sort(ordered.rows(), order);
        return new Plan.Project(sorted, Plans.columns(rows), rows.fields());
    }

    /** @param limited whether a limit above needs the sort to stay */
    private static Ordered exposeOrder(Plan plan, boolean limited) {
        if (plan instanceof Plan.Sort sort) {
            return new Ordered(limited ? sort : sort.input(), sort.keys());
        }
        if (plan instanceof Plan.Filter || plan instanceof Plan.Limit) {
            Ordered below = exposeOrder(((Plan.Unary) plan).input(), limited || plan instanceof Plan.Limit);
            return new Ordered(Plans.mapInputs(plan, input -> below.rows()), below.order());
        }
        if (plan instanceof Plan.Project project) {
            Ordered below = exposeOrder(project.input(), limited);
            List<Expr> expressions = new ArrayList<>(project.expressions());
            List<Field> fields = new ArrayList<>(project.fields());
            List<SortKey> order = new ArrayList<>();
            for (SortKey key : below.order()) {
                Expr column = below.rows().column(key.column());
                if (!expressions.contains(column)) {
                    expressions.add(column);
                    fields.add(below.rows().fields().get(key.column()));
                }
                order.add(new SortKey(expressions.indexOf(column), key.descending(), key.nullsFirst()));
            }
            return new Ordered(new Plan.Project(below.rows(), expressions, fields), order);
        }
        return new Ordered(plan, List.of());
    }
}
