package dev.tarn.internal.sql.optimize;

import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.rel.Metadata;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.RowCount;
import dev.tarn.internal.sql.rel.SingleJoin;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptRuleCall;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.rules.AggregateMergeRule;
import org.apache.calcite.rel.rules.AggregateProjectMergeRule;
import org.apache.calcite.rel.rules.FilterAggregateTransposeRule;
import org.apache.calcite.rel.rules.FilterJoinRule.FilterIntoJoinRule.FilterIntoJoinRuleConfig;
import org.apache.calcite.rel.rules.FilterJoinRule.JoinConditionPushRule.JoinConditionPushRuleConfig;
import org.apache.calcite.rel.rules.FilterMergeRule;
import org.apache.calcite.rel.rules.FilterProjectTransposeRule;
import org.apache.calcite.rel.rules.FilterSetOpTransposeRule;
import org.apache.calcite.rel.rules.FilterSortTransposeRule;
import org.apache.calcite.rel.rules.JoinPushTransitivePredicatesRule;
import org.apache.calcite.rel.rules.SortProjectTransposeRule;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelBuilderFactory;
import org.apache.calcite.util.Util;

/**
 * The rules that the planner runs, in stages. Calcite's come from their own classes, since its list of all rules is slow to load.
 * None of them simplifies an expression: constants are folded for each run, by the kernels that would otherwise compute them.
 */
final class Rules {
    static final RelBuilderFactory BUILDER = RelBuilder.proto(Metadata.PLAIN_BUILDER.apply(RelBuilder.Config.DEFAULT));

    /** Moves each condition as far down as it can go: into a join's condition, and at best into a scan. */
    static final List<RelOptRule> PUSHDOWN = List.of(
            calcite(FilterMergeRule.Config.DEFAULT),
            calcite(FilterProjectTransposeRule.Config.DEFAULT.withOperandSupplier(filter -> filter.operand(Filter.class)
                    .oneInput(input -> input.operand(Project.class)
                            .predicate(project -> project.getProjects().stream().allMatch(RexUtil::isDeterministic))
                            .anyInputs()))),
            own("FilterSubquery", Filter.class, SubqueryRules::filter),
            calcite(FilterIntoJoinRuleConfig.DEFAULT.withOperandSupplier(filterOver(LogicalJoin.class))),
            calcite(FilterIntoJoinRuleConfig.SMART_FALSE
                    .withOperandSupplier(filterOver(SingleJoin.class))
                    .withDescription("FilterSingleJoin")),
            calcite(JoinConditionPushRuleConfig.DEFAULT),
            calcite(FilterAggregateTransposeRule.Config.DEFAULT),
            calcite(FilterSetOpTransposeRule.Config.DEFAULT),
            calcite(FilterSortTransposeRule.Config.DEFAULT),
            own("FilterTranspose", Filter.class, FilterRules::transpose));

    /** Copies conditions across the equalities of joins. */
    static final List<RelOptRule> INFERENCE = List.of(calcite(JoinPushTransitivePredicatesRule.Config.DEFAULT));

    static final List<RelOptRule> MARKS = List.of(own("MarkJoinByKey", Join.class, MarkJoins::rewrite));

    /** Leaves below a limit only what decides its rows, and merges a DISTINCT with a grouping below it. */
    static final List<RelOptRule> LIMITS_AND_AGGREGATES = List.of(
            calcite(SortProjectTransposeRule.Config.DEFAULT.withOperandSupplier(sort -> sort.operand(Sort.class)
                    .predicate(RelParts::isLimit)
                    .oneInput(input -> input.operand(Project.class).anyInputs()))),
            own("SortKeysFirst", Sort.class, Rules::keysFirst),
            calcite(AggregateProjectMergeRule.Config.DEFAULT.withOperandSupplier(distinctOver(Project.class))),
            calcite(AggregateMergeRule.Config.DEFAULT.withOperandSupplier(distinctOver(Aggregate.class))));

    private Rules() {}

    private static RelOptRule calcite(RelRule.Config config) {
        return config.withRelBuilderFactory(BUILDER).toRule();
    }

    /** @param rewrite returns its argument to leave it as it is */
    private static <T extends RelNode> RelOptRule own(String name, Class<T> kind, Function<T, RelNode> rewrite) {
        // Any configuration serves, and one of our own would need a code generator.
        RelRule.Config config = FilterMergeRule.Config.DEFAULT
                .withDescription(name)
                .withOperandSupplier(node -> node.operand(kind).anyInputs());
        return new RelRule<>(config) {
            @Override
            public void onMatch(RelOptRuleCall call) {
                RelNode rewritten = rewrite.apply(kind.cast(call.rel(0)));
                if (rewritten != call.rel(0)) {
                    call.transformTo(rewritten);
                }
            }
        };
    }

    private static RelRule.OperandTransform filterOver(Class<? extends RelNode> kind) {
        return filter -> filter.operand(Filter.class)
                .oneInput(input -> input.operand(kind).anyInputs());
    }

    private static RelRule.OperandTransform distinctOver(Class<? extends RelNode> kind) {
        return distinct -> distinct.operand(Aggregate.class)
                .predicate(aggregate -> aggregate.getAggCallList().isEmpty() && aggregate.getGroupCount() > 0)
                .oneInput(input -> input.operand(kind).anyInputs());
    }

    /** Under a top-N whose keys are computed, computes only those. Whatever else is selected is then worked out, and even read, for the winners alone. */
    private static RelNode keysFirst(Sort sort) {
        if (!RelParts.isLimit(sort) || !(sort.getInput().stripped() instanceof Project project)) {
            return sort;
        }
        List<Expr> below = new ArrayList<>(Rels.columns(project.getInput()));
        List<Expr> written = RelParts.expressions(project);
        List<Expr> above = new ArrayList<>(written);
        List<SortKey> keys = new ArrayList<>();
        for (SortKey key : RelParts.order(sort)) {
            Expr value = written.get(key.column());
            keys.add(key.remap(column -> Plans.place(value, below)));
            above.set(key.column(), new Expr.ColumnRef(Util.last(keys).column(), value.type()));
        }
        if (Plans.picksOnly(above)) {
            return sort;
        }
        RelNode winners = Rels.sort(
                Rels.project(project.getInput(), below),
                keys,
                RowCount.valueOf(sort.offset),
                RowCount.valueOf(sort.fetch));
        return Rels.project(winners, above, project.getRowType().getFieldNames());
    }
}
