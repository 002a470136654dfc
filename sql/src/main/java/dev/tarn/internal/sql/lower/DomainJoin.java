package dev.tarn.internal.sql.lower;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.vector.expr.Expr;
import dev.tarn.internal.vector.plan.JoinKind;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.util.Util;

/**
 * Removes any correlation, after Neumann and Kemper's "Unnesting Arbitrary Queries".
 *
 * <p>The <em>domain</em> is the set of distinct argument values. It is pushed down the subquery until it can be joined
 * to something uncorrelated, and its columns take the place of the placeholders. Each rewritten operator returns its
 * own columns followed by the domain's, and so holds the subquery's result for every value at once.
 */
final class DomainJoin {
    private final Arguments arguments;
    private final Plan domain;

    private DomainJoin(Arguments arguments, Plan domain) {
        this.arguments = arguments;
        this.domain = domain;
    }

    static Decorrelated decorrelate(Plan subquery, Plan outer, Arguments arguments) {
        // The outer rows are computed a second time here, and must come out the same.
        if (!Plans.isRepeatable(outer)) {
            throw unsupported("This form of correlated subquery over rows chosen by LIMIT or at random");
        }
        Plan rows = new DomainJoin(arguments, Plans.distinct(Plans.project(outer, arguments.values()))).push(subquery);
        List<Expr> columns = Plans.columns(rows);
        int width = Plans.width(subquery);
        return new Decorrelated(
                rows, Expressions.same(arguments.placeholders(), Util.skip(columns, width)), columns.subList(0, width));
    }

    private Plan push(Plan plan) {
        if (!arguments.appearIn(plan)) {
            return Plans.join(JoinKind.INNER, plan, domain, List.of());
        }
        if (plan instanceof Plan.Filter filter) {
            Plan input = push(filter.input());
            return Plans.filter(input, List.of(arguments.fill(filter.condition(), domainIn(input))));
        } else if (plan instanceof Plan.Project project) {
            Plan input = push(project.input());
            List<Expr> values = domainIn(input);
            return Plans.project(
                    input,
                    Expressions.concat(
                            project.expressions().stream()
                                    .map(expr -> arguments.fill(expr, values))
                                    .toList(),
                            values));
        } else if (plan instanceof Plan.Sort sort) {
            return push(sort.input());
        } else if (plan instanceof Plan.Aggregate aggregate) {
            return aggregate(aggregate);
        } else if (plan instanceof Plan.Join join) {
            return join(join);
        } else if (plan instanceof Plan.UnionAll union) {
            List<Plan> inputs = union.inputs().stream().map(this::push).toList();
            return new Plan.UnionAll(inputs, inputs.get(0).fields());
        }
        throw unsupported(
                plan instanceof Plan.Limit
                        ? "LIMIT in a correlated subquery"
                        : "A window function in a correlated subquery");
    }

    private Plan aggregate(Plan.Aggregate aggregate) {
        Plan input = push(aggregate.input());
        int size = arguments.values().size();
        List<Integer> keys = new ArrayList<>(Plans.range(Plans.width(input) - size, Plans.width(input)));
        keys.addAll(aggregate.keys());
        Plan grouped = Plans.aggregate(input, keys, aggregate.calls());
        List<Expr> values = Plans.columns(domain);
        if (!aggregate.keys().isEmpty()) {
            return Plans.project(grouped, Expressions.concat(Util.skip(Plans.columns(grouped), size), values));
        }
        Plan all =
                Plans.join(JoinKind.LEFT, domain, grouped, Expressions.same(values, Expressions.shift(values, size)));
        return Plans.project(
                all,
                Expressions.concat(Decorrelated.orEmpty(Util.skip(Plans.columns(all), 2 * size), aggregate), values));
    }

    private Plan join(Plan.Join join) {
        JoinKind kind = join.kind();
        Plan left = push(join.probe());
        boolean both = kind.keepsUnmatchedBuild() || arguments.appearIn(join.build());
        Plan right = both ? push(join.build()) : join.build();
        int width = Plans.width(left);
        List<Expr> leftValues = domainIn(left);
        List<Expr> rightValues = both ? Expressions.shift(domainIn(right), width) : leftValues;
        List<Expr> probe = Plans.columns(join.probe());
        List<Expr> pair = Expressions.concat(probe, Expressions.shift(Plans.columns(join.build()), width));
        UnaryOperator<Expr> restate = expr -> arguments.fill(Expressions.substitute(expr, pair), leftValues);
        Expr condition = Expressions.and(Expressions.concat(
                both ? Expressions.same(leftValues, rightValues) : List.of(),
                List.of(restate.apply(join.condition()))));
        Plan joined = new Plan.Join(kind, left, right, List.of(), condition, restate.apply(join.mark()));

        List<Expr> columns = new ArrayList<>(kind.returnsBuild() ? pair : probe);
        if (kind == JoinKind.MARK) {
            columns.add(new Expr.ColumnRef(width, Type.Scalar.BOOLEAN));
        }
        for (int i = 0; i < leftValues.size(); i++) {
            Expr value = leftValues.get(i);
            columns.add(
                    kind.keepsUnmatchedBuild()
                            ? new Expr.Coalesce(List.of(value, rightValues.get(i)), value.type())
                            : value);
        }
        return Plans.project(joined, columns);
    }

    private List<Expr> domainIn(Plan pushed) {
        return Util.last(Plans.columns(pushed), arguments.values().size());
    }

    private static TarnException unsupported(String feature) {
        return new TarnException(ErrorKind.UNSUPPORTED, feature + " is not supported.");
    }
}
