package dev.tarn.internal.sql.expand;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.rel.Expand;
import dev.tarn.internal.sql.rel.Leaf;
import dev.tarn.internal.sql.rel.Recursion;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.Rex;
import dev.tarn.internal.sql.rel.RowCount;
import dev.tarn.internal.sql.rel.Shared;
import dev.tarn.internal.sql.rel.Unnest;
import dev.tarn.internal.sql.rel.Window;
import dev.tarn.internal.sql.typing.Calls;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.JoinKind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.util.Util;

/**
 * Removes any correlation, after Neumann and Kemper's "Unnesting Arbitrary Queries".
 *
 * <p>The <em>domain</em> is the set of distinct argument values. It is pushed down the subquery until it can be joined
 * to something uncorrelated, and its columns take the place of the placeholders. Each rewritten operator returns its
 * own columns followed by the domain's, and so holds the subquery's result for every value at once.
 */
final class DomainJoin {
    private final CorrelationParameters arguments;
    private final RelNode domain;

    /** For each recursion that the domain is being pushed into, its working table with the domain's columns. */
    private final Map<Object, RelNode> workingTables = new HashMap<>();

    private DomainJoin(CorrelationParameters arguments, RelNode domain) {
        this.arguments = arguments;
        this.domain = domain;
    }

    /** @param outer is read a second time for the domain, and so must give the same rows each time */
    static Decorrelated decorrelate(RelNode subquery, RelNode outer, CorrelationParameters arguments) {
        RelNode rows = new DomainJoin(arguments, Rels.distinct(Rels.project(outer, arguments.values()))).push(subquery);
        List<Expr> columns = Rels.columns(rows);
        int width = Rels.width(subquery);
        return new Decorrelated(
                rows, Expressions.same(arguments.placeholders(), Util.skip(columns, width)), columns.subList(0, width));
    }

    private RelNode push(RelNode plan) {
        if (!isCorrelated(plan)) {
            return Rels.join(JoinKind.INNER, plan, domain, List.of());
        }
        if (plan instanceof Filter filter) {
            RelNode input = push(filter.getInput());
            return Rels.filter(input, List.of(arguments.fill(Rex.toExpr(filter.getCondition()), domainIn(input))));
        } else if (plan instanceof Project project) {
            RelNode input = push(project.getInput());
            List<Expr> values = domainIn(input);
            return Rels.project(
                    input,
                    Expressions.concat(
                            RelParts.expressions(project).stream()
                                    .map(expr -> arguments.fill(expr, values))
                                    .toList(),
                            values));
        } else if (plan instanceof Shared shared) {
            return shared.over(push(shared.getInput()));
        } else if (plan instanceof Sort sort) {
            return push(RelParts.isLimit(sort) ? numbered(sort) : sort.getInput());
        } else if (plan instanceof Aggregate aggregate) {
            return aggregate(aggregate);
        } else if (plan instanceof Join join) {
            return join(join);
        } else if (plan instanceof Union union) {
            return Rels.unionAll(union.getInputs().stream().map(this::push).toList());
        } else if (plan instanceof Recursion recursion) {
            return recursion(recursion);
        } else if (plan instanceof Leaf) {
            return requireNonNull(workingTables.get(Recursion.identityRead(plan)));
        } else if (plan instanceof Window window) {
            RelNode input = push(window.getInput());
            List<Integer> keys = Stream.concat(window.partitionKeys().stream(), domainPlaces(input).stream())
                    .toList();
            return domainLast(new Window(input, keys, window.order(), window.calls()), input);
        } else if (plan instanceof Unnest unnest) {
            RelNode input = push(unnest.getInput());
            return domainLast(new Unnest(input, unnest.lists(), unnest.keepsEmpty()), input);
        }
        Expand expand = (Expand) plan;
        RelNode input = push(expand.getInput());
        return new Expand(
                input,
                expand.projections().stream()
                        .map(row -> Expressions.concat(row, domainIn(input)))
                        .toList(),
                Stream.concat(expand.fields().stream(), Rels.fields(domain).stream())
                        .toList());
    }

    private boolean isCorrelated(RelNode plan) {
        return arguments.appearIn(plan)
                || (!workingTables.isEmpty()
                        && RelParts.contains(plan, node -> workingTables.containsKey(Recursion.identityRead(node))));
    }

    /** Each row carries its value of the domain from round to round. */
    private RelNode recursion(Recursion recursion) {
        RelNode anchor = push(recursion.getLeft());
        workingTables.put(recursion.identity(), Recursion.workingTable(anchor, recursion.identity()));
        RelNode step = push(recursion.getRight());
        workingTables.remove(recursion.identity());
        return recursion.over(anchor, step);
    }

    /** Words LIMIT as a filter on row numbers, which can be counted for each value of the domain apart. */
    private static RelNode numbered(Sort limit) {
        Sort sort = RelParts.order(limit).isEmpty() && RelParts.onlySorts(limit.getInput())
                ? (Sort) limit.getInput()
                : limit;
        RelNode rows = Rels.numberRows(sort.getInput(), List.of(), RelParts.order(sort));
        Expr offset =
                new Expr.Coalesce(List.of(RowCount.valueOf(limit.offset), Expressions.bigint(0)), Type.Scalar.BIGINT);
        Expr count = new Expr.Coalesce(
                List.of(RowCount.valueOf(limit.fetch), Expressions.bigint(Long.MAX_VALUE)), Type.Scalar.BIGINT);
        Expr place = Calls.function("-", List.of(Util.last(Rels.columns(rows)), offset));
        List<Expr> within = List.of(
                new Expr.Compare(Comparison.GREATER, place, Expressions.bigint(0)),
                new Expr.Compare(Comparison.LESS_OR_EQUAL, place, count));
        return Rels.keep(Rels.filter(rows, within), Rels.width(limit));
    }

    /** Moves the domain's columns behind those that an operator has added to its input's. */
    private RelNode domainLast(RelNode extended, RelNode input) {
        List<Expr> columns = new ArrayList<>(Rels.columns(extended));
        columns.removeAll(domainIn(input));
        return Rels.project(extended, Expressions.concat(columns, domainIn(input)));
    }

    private List<Integer> domainPlaces(RelNode pushed) {
        return Plans.range(Rels.width(pushed) - arguments.values().size(), Rels.width(pushed));
    }

    private RelNode aggregate(Aggregate aggregate) {
        RelNode input = push(aggregate.getInput());
        int size = arguments.values().size();
        List<Integer> keys = new ArrayList<>(domainPlaces(input));
        keys.addAll(RelParts.keys(aggregate));
        RelNode grouped = Rels.aggregate(input, keys, RelParts.calls(aggregate));
        List<Expr> values = Rels.columns(domain);
        if (!RelParts.keys(aggregate).isEmpty()) {
            return Rels.project(grouped, Expressions.concat(Util.skip(Rels.columns(grouped), size), values));
        }
        Totals totals =
                Totals.join(domain, grouped, Expressions.same(values, Expressions.shift(values, size)), aggregate);
        return Rels.project(totals.plan(), Expressions.concat(totals.results(), values));
    }

    private RelNode join(Join join) {
        JoinKind kind = RelParts.kind(join);
        RelNode left = push(join.getLeft());
        boolean both = kind.keepsUnmatchedBuild() || isCorrelated(join.getRight());
        RelNode right = both ? push(join.getRight()) : join.getRight();
        int width = Rels.width(left);
        List<Expr> leftValues = domainIn(left);
        List<Expr> rightValues = both ? Expressions.shift(domainIn(right), width) : leftValues;
        List<Expr> probe = Rels.columns(join.getLeft());
        List<Expr> pair = Expressions.concat(probe, Expressions.shift(Rels.columns(join.getRight()), width));
        UnaryOperator<Expr> restate = expr -> arguments.fill(Expressions.substitute(expr, pair), leftValues);
        Expr condition = Expressions.and(Expressions.concat(
                both ? Expressions.same(leftValues, rightValues) : List.of(),
                List.of(restate.apply(Expressions.and(RelParts.conjuncts(join))))));
        RelNode joined = Rels.join(kind, left, right, List.of(condition), restate.apply(RelParts.mark(join)));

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
        return Rels.project(joined, columns);
    }

    private List<Expr> domainIn(RelNode pushed) {
        return Util.last(Rels.columns(pushed), arguments.values().size());
    }
}
