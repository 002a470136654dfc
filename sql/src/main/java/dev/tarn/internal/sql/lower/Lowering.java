package dev.tarn.internal.sql.lower;

import dev.tarn.internal.sql.algebra.Conditions;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.rel.BuildLeftJoin;
import dev.tarn.internal.sql.rel.Expand;
import dev.tarn.internal.sql.rel.Leaf;
import dev.tarn.internal.sql.rel.Recursion;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Relation;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.RowCount;
import dev.tarn.internal.sql.rel.Shared;
import dev.tarn.internal.sql.rel.Unnest;
import dev.tarn.internal.sql.rel.VolatileFilter;
import dev.tarn.internal.sql.rel.Window;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.plan.JoinKey;
import dev.tarn.internal.vector.plan.JoinKind;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;

/** Lowers each operator. Calcite's names for columns are made to differ, so those that EXPLAIN shows come from the leaves. */
public final class Lowering {
    private Lowering() {}

    public static Plan lower(Relation query) {
        Plan plan = lower(query.rel());
        return Plans.project(plan, Plans.columns(plan), query.names());
    }

    private static Plan lower(RelNode rel) {
        if (rel instanceof Leaf leaf) {
            return leaf.plan();
        } else if (rel instanceof Join join) {
            return join(join);
        } else if (rel instanceof Recursion recursion) {
            return new Plan.Recursion(
                    lower(recursion.getLeft()),
                    lower(recursion.getRight()),
                    recursion.isDistinct(),
                    recursion.identity());
        } else if (rel instanceof Union) {
            List<Plan> inputs = rel.getInputs().stream().map(Lowering::lower).toList();
            return new Plan.UnionAll(inputs, inputs.get(0).fields());
        }
        Plan input = lower(rel.getInput(0));
        if (rel instanceof Filter || rel instanceof VolatileFilter) {
            return Plans.filter(input, RelParts.evaluated(rel).toList());
        } else if (rel instanceof Project project) {
            return project(project, input);
        } else if (rel instanceof Aggregate aggregate) {
            return Plans.aggregate(input, RelParts.keys(aggregate), RelParts.calls(aggregate));
        } else if (rel instanceof Sort sort) {
            List<SortKey> keys = RelParts.order(sort);
            Plan sorted = keys.isEmpty() ? input : new Plan.Sort(input, keys);
            return RelParts.isLimit(sort)
                    ? new Plan.Limit(sorted, RowCount.valueOf(sort.offset), RowCount.valueOf(sort.fetch))
                    : sorted;
        } else if (rel instanceof Window window) {
            return Plans.window(input, window.partitionKeys(), window.order(), window.calls());
        } else if (rel instanceof Unnest unnest) {
            return Plans.unnest(input, unnest.lists(), unnest.keepsEmpty());
        } else if (rel instanceof Expand expand) {
            return expand(expand, input);
        } else if (rel instanceof Shared shared) {
            return new Plan.Shared(input, shared.identity());
        }
        throw new IllegalStateException("no way to lower " + rel.getRelTypeName());
    }

    private static Plan project(Project project, Plan input) {
        List<Expr> expressions = RelParts.expressions(project);
        List<String> inputNames = Field.names(input.fields());
        List<String> names = new ArrayList<>();
        for (String alias : project.getRowType().getFieldNames()) {
            Expr expression = expressions.get(names.size());
            names.add(
                    expression instanceof Expr.ColumnRef || alias.contains("$")
                            ? Plans.name(expression, inputNames)
                            : alias);
        }
        return Plans.project(input, expressions, names);
    }

    private static Plan expand(Expand expand, Plan input) {
        List<Field> fields = new ArrayList<>(expand.fields());
        for (List<Expr> row : expand.projections()) {
            for (int i = 0; i < row.size(); i++) {
                if (row.get(i) instanceof Expr.ColumnRef column) {
                    fields.set(i, input.fields().get(column.index()));
                }
            }
        }
        return new Plan.Expand(input, expand.projections(), fields);
    }

    private static Plan join(Join join) {
        Plan left = lower(join.getLeft());
        Plan right = lower(join.getRight());
        JoinKind kind = RelParts.kind(join);
        if (!(join instanceof BuildLeftJoin)) {
            return hashJoin(kind, left, right, RelParts.conjuncts(join), RelParts.mark(join));
        }
        JoinKind mirrored = switch (kind) {
            case LEFT -> JoinKind.RIGHT;
            case RIGHT -> JoinKind.LEFT;
            case SEMI -> JoinKind.RIGHT_SEMI;
            case ANTI -> JoinKind.RIGHT_ANTI;
            default -> kind;
        };
        int leftWidth = Rels.width(join.getLeft());
        int rightWidth = Rels.width(join.getRight());
        UnaryOperator<Expr> swap =
                expr -> Exprs.remap(expr, column -> column < leftWidth ? column + rightWidth : column - leftWidth);
        Plan swapped = hashJoin(
                mirrored,
                right,
                left,
                RelParts.conjuncts(join).stream().map(swap).toList(),
                Expr.Literal.TRUE);
        return mirrored.returnsProbe()
                ? Plans.project(swapped, Rels.columns(join).stream().map(swap).toList())
                : swapped;
    }

    private static Plan hashJoin(JoinKind kind, Plan probe, Plan build, List<Expr> conjuncts, Expr mark) {
        int width = Plans.width(probe);
        List<JoinKey> keys = new ArrayList<>();
        List<Expr> rest = new ArrayList<>();
        for (Expr conjunct : conjuncts) {
            Expr.Compare key = Conditions.asKey(conjunct, width);
            if (key != null
                    && key.left() instanceof Expr.ColumnRef ofProbe
                    && key.right() instanceof Expr.ColumnRef ofBuild) {
                keys.add(new JoinKey(
                        ofProbe.index(), ofBuild.index() - width, key.comparison() == Comparison.NOT_DISTINCT));
            } else {
                rest.add(conjunct);
            }
        }
        return new Plan.Join(kind, probe, build, keys, Expressions.and(rest), mark);
    }
}
