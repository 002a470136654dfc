package dev.tarn.internal.sql.lower;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.algebra.SameRows;
import dev.tarn.internal.sql.bind.Binder;
import dev.tarn.internal.sql.bind.Grouping;
import dev.tarn.internal.sql.bind.UntypedTable;
import dev.tarn.internal.sql.bind.WithUse;
import dev.tarn.internal.sql.mask.QueryMask;
import dev.tarn.internal.sql.opaque.OpaqueUnnest;
import dev.tarn.internal.sql.opaque.OpaqueWindow;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.typing.Comparables;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.logical.LogicalValues;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/** Lowers the operators of one query or subquery, from the leaves up, so that the type of each column is known. */
public final class Lowering {

    private final QueryMask mask;
    private final CorrelationParameters arguments;

    private final Map<Object, Plan> withQueries;

    private Lowering(QueryMask mask, CorrelationParameters arguments, Map<Object, Plan> withQueries) {
        this.withQueries = withQueries;
        this.mask = mask;
        this.arguments = arguments;
    }

    public static Plan lower(Binder.Bound query, QueryMask mask) {
        Plan plan = new Lowering(mask, CorrelationParameters.NONE, new HashMap<>()).lower(query.rel());
        return Plans.project(plan, Plans.columns(plan).subList(0, query.names().size()), query.names());
    }

    CorrelationParameters arguments() {
        return arguments;
    }

    Plan lowerSubquery(RelNode rel, CorrelationParameters inner) {
        return new Lowering(mask, inner, withQueries).lower(rel);
    }

    Plan lower(RelNode rel) {
        if (rel instanceof TableScan scan) {
            return scan.getTable().unwrapOrThrow(UntypedTable.class).plan();
        } else if (rel instanceof WithUse use) {
            return with(use);
        } else if (rel instanceof LogicalValues) {
            return Plans.ONE_ROW;
        } else if (rel instanceof Filter filter) {
            return filter(lower(filter.getInput()), filter.getCondition());
        } else if (rel instanceof Project project) {
            return project(project);
        } else if (rel instanceof Join join) {
            return new Joins(this).lower(join);
        } else if (rel instanceof Grouping aggregate) {
            return new Aggregation(lower(aggregate.getInput())).lower(aggregate);
        } else if (rel instanceof Sort sort) {
            return sort(sort);
        } else if (rel instanceof SetOp operation) {
            return SetOperations.lower(
                    operation, operation.getInputs().stream().map(this::lower).toList());
        }
        throw SqlError.unsupported(SqlParserPos.ZERO, "This form of query");
    }

    /** All uses of a WITH query must see the same rows, even if a volatile function or the order of ties picks them. */
    private Plan with(WithUse use) {
        Plan plan = withQueries.get(use.identity());
        if (plan == null) {
            plan = lower(use.getInput());
            if (!CorrelationParameters.isCorrelated(plan)) {
                plan = SameRows.of(plan);
                withQueries.put(use.identity(), plan);
            }
        }
        return plan;
    }

    Plan filter(Plan input, RexNode condition) {
        // The plain conditions go first, so that subqueries are worked out for fewer rows.
        Map<Boolean, List<RexNode>> conjuncts =
                Scalars.conjuncts(condition).stream().collect(Collectors.partitioningBy(Scalars::hasSubquery));
        Plan plain = Plans.filter(input, new Scalars(this, input).conditions(conjuncts.getOrDefault(false, List.of())));
        Scalars scalars = new Scalars(this, plain);
        List<Expr> rest = scalars.conditions(conjuncts.getOrDefault(true, List.of()));
        return Plans.keep(Plans.filter(scalars.input(), rest), Plans.width(input));
    }

    private Plan project(Project project) {
        Scalars scalars = new Scalars(this, lower(project.getInput()));
        WindowCalls.addAll(Scalars.find(project.getProjects(), OpaqueWindow.class), scalars);
        Unnesting.addAll(Scalars.find(project.getProjects(), OpaqueUnnest.class), scalars);
        List<Expr> expressions = scalars.lower(project.getProjects());
        Plan input = scalars.input();
        List<String> inputNames = Field.names(input.fields());
        List<String> names = new ArrayList<>();
        for (String name : project.getRowType().getFieldNames()) {
            Expr expression = expressions.get(names.size());
            names.add(
                    expression instanceof Expr.ColumnRef || name.contains("$")
                            ? Plans.name(expression, inputNames)
                            : name);
        }
        return Plans.project(input, expressions, names);
    }

    private Plan sort(Sort sort) {
        Plan plan = lower(sort.getInput());
        int width = Plans.width(plan);
        List<Expr> columns = new ArrayList<>(Plans.columns(plan));
        List<SortKey> keys = sort.getCollation().getFieldCollations().stream()
                .map(key -> new SortKey(
                        Plans.place(Comparables.sortKey(columns.get(key.getFieldIndex()), "sorted"), columns),
                        key.getDirection().isDescending(),
                        key.nullDirection == RelFieldCollation.NullDirection.FIRST))
                .toList();
        boolean extended = columns.size() > width;
        plan = extended ? Plans.project(plan, columns) : plan;
        plan = keys.isEmpty() ? plan : new Plan.Sort(plan, keys);
        if (sort.offset != null || sort.fetch != null) {
            plan = new Plan.Limit(plan, rowCount(sort.offset), rowCount(sort.fetch));
        }
        return extended ? Plans.keep(plan, width) : plan;
    }

    private Expr rowCount(@Nullable RexNode node) {
        return node instanceof RexDynamicParam masked
                ? mask.rowCount(masked.getIndex())
                : Expressions.nullOf(Type.Scalar.BIGINT);
    }
}
