package dev.tarn.internal.sql.expand;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.convert.Grouping;
import dev.tarn.internal.sql.convert.RecursiveQuery;
import dev.tarn.internal.sql.convert.WithUse;
import dev.tarn.internal.sql.rel.Recursion;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Relation;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.Shared;
import dev.tarn.internal.sql.resolve.QueryResolver;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.typing.Comparables;
import dev.tarn.internal.sql.validate.LeafTable;
import dev.tarn.internal.sql.validate.UnnestFunction;
import dev.tarn.internal.sql.validate.WindowFunction;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.apache.calcite.plan.RelOptUtil;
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

/** Expands the operators of one query, from the leaves up. */
public final class Expansion {

    private final QueryResolver resolver;

    private Map<Object, RelNode> withQueries = new HashMap<>();

    private Expansion(QueryResolver resolver) {
        this.resolver = resolver;
    }

    public static Relation expand(Relation query, QueryResolver resolver) {
        RelNode plan = new Expansion(resolver).expand(query.rel());
        return query.with(Rels.keep(plan, query.names().size()));
    }

    RelNode expand(RelNode rel) {
        if (rel instanceof TableScan scan) {
            return scan.getTable().unwrapOrThrow(LeafTable.class).rel();
        } else if (rel instanceof WithUse use) {
            return with(use);
        } else if (rel instanceof RecursiveQuery query) {
            return recursion(query);
        } else if (rel instanceof LogicalValues) {
            return Rels.oneRow(rel.getCluster());
        } else if (rel instanceof Filter filter) {
            return filter(expand(filter.getInput()), filter.getCondition());
        } else if (rel instanceof Project project) {
            return project(project);
        } else if (rel instanceof Join join) {
            return new Joins(this).expand(join);
        } else if (rel instanceof Grouping aggregate) {
            return new Aggregation(expand(aggregate.getInput())).expand(aggregate);
        } else if (rel instanceof Sort sort) {
            return sort(sort);
        } else if (rel instanceof SetOp operation) {
            return SetOperations.expand(
                    operation, operation.getInputs().stream().map(this::expand).toList());
        }
        throw SqlError.unsupported(SqlParserPos.ZERO, "This form of query");
    }

    /** All uses of a WITH query must see the same rows, even if a volatile function or the order of ties picks them. */
    private RelNode with(WithUse use) {
        RelNode plan = withQueries.get(use.identity());
        if (plan == null) {
            plan = expand(use.getInput());
            if (!CorrelationParameters.isCorrelated(plan)) {
                plan = Shared.unlessRepeatable(plan);
                withQueries.put(use.identity(), plan);
            }
        }
        return plan;
    }

    private RelNode recursion(RecursiveQuery query) {
        UnaryOperator<RelNode> comparable =
                side -> query.isDistinct() ? SetOperations.normal(side, "compared by UNION") : side;
        RelNode anchor = comparable.apply(expand(query.anchor().getInput()));
        Object identity = new Object();
        Map<Object, RelNode> outside = withQueries;
        // A WITH query of the step may read this working table, and is of no use to another copy of the recursion.
        withQueries = new HashMap<>(outside);
        withQueries.put(query.anchor().identity(), Recursion.workingTable(query, identity));
        RelNode step = expand(query.getRight());
        withQueries.forEach((with, plan) -> {
            if (!RelParts.contains(plan, node -> identity.equals(Recursion.identityRead(node)))) {
                outside.put(with, plan);
            }
        });
        withQueries = outside;
        RelNode fitted = SqlError.at(query.position(), () -> Rels.cast(step, Rels.fields(anchor)));
        return new Recursion(anchor, comparable.apply(fitted), query.isDistinct(), identity);
    }

    RelNode filter(RelNode input, RexNode condition) {
        return Rels.keep(filtered(input, condition).input(), Rels.width(input));
    }

    /** Returns the rows that meet a condition, with the volatile values that it has drawn. */
    private Scalars filtered(RelNode input, RexNode condition) {
        // The plain conditions go first, so that subqueries are worked out for fewer rows.
        Map<Boolean, List<RexNode>> conjuncts =
                RelOptUtil.conjunctions(condition).stream().collect(Collectors.partitioningBy(Scalars::hasSubquery));
        Scalars scalars = new Scalars(this, input);
        scalars.filter(conjuncts.getOrDefault(false, List.of()));
        scalars.filter(conjuncts.getOrDefault(true, List.of()));
        return scalars;
    }

    private RelNode project(Project project) {
        Scalars scalars = project.getInput() instanceof Filter filter
                ? filtered(expand(filter.getInput()), filter.getCondition())
                : new Scalars(this, expand(project.getInput()));
        WindowCalls.addAll(Scalars.find(project.getProjects(), WindowFunction.class), scalars);
        Unnesting.addAll(Scalars.find(project.getProjects(), UnnestFunction.class), scalars);
        List<Expr> expressions = scalars.expand(project.getProjects());
        return Rels.project(scalars.input(), expressions, project.getRowType().getFieldNames());
    }

    private RelNode sort(Sort sort) {
        RelNode input = expand(sort.getInput());
        List<Expr> columns = new ArrayList<>(Rels.columns(input));
        List<SortKey> keys = RelParts.order(sort).stream()
                .map(key ->
                        key.remap(column -> Plans.place(Comparables.sortKey(columns.get(column), "sorted"), columns)))
                .toList();
        return Rels.keep(
                Rels.sort(Rels.project(input, columns), keys, rowCount(sort.offset), rowCount(sort.fetch)),
                Rels.width(input));
    }

    private Expr rowCount(@Nullable RexNode node) {
        return node instanceof RexDynamicParam count
                ? resolver.rowCount(count.getIndex())
                : Expressions.nullOf(Type.Scalar.BIGINT);
    }
}
