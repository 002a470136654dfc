package dev.tarn.internal.sql.optimize;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.cost.Costs;
import dev.tarn.internal.sql.cost.Estimates;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.plan.JoinKind;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rex.RexUtil;

/**
 * Orders each tree of inner joins by cost, with Calcite's dynamic programming (DPhyp). That takes only a connected graph, and time
 * that doubles with each table. So until the graph is connected and small, the pair with the smallest result is joined outright.
 */
final class JoinOrder {
    private static final int MOST_ENUMERATED = 9;

    private final Costs costs;
    private final List<Part> parts = new ArrayList<>();
    private final List<Edge> edges = new ArrayList<>();
    /** For each column, the domain that it shares with all the columns that it must equal. */
    private final List<Estimates.Domain> domains = new ArrayList<>();

    /**
     * Some of the tables, already joined.
     *
     * @param columns for each of its columns, the number among the columns of all the tables
     */
    private record Part(RelNode rel, List<Integer> columns) {}

    /** A conjunct that has yet to be placed, over the columns of all the tables. */
    private record Edge(Expr condition, BitSet columns) {
        boolean isKey() {
            return condition instanceof Expr.Compare compare
                    && (compare.comparison() == Comparison.EQUAL || compare.comparison() == Comparison.NOT_DISTINCT);
        }
    }

    private JoinOrder(Costs costs) {
        this.costs = costs;
    }

    static RelNode apply(RelNode rel, Costs costs) {
        return isMovable(rel)
                ? new JoinOrder(costs).reorder(rel)
                : RelParts.mapInputs(rel, input -> apply(input, costs));
    }

    private static boolean isMovable(RelNode rel) {
        return rel instanceof Join join
                && join.getJoinType() == JoinRelType.INNER
                && RexUtil.isDeterministic(join.getCondition());
    }

    private RelNode reorder(RelNode tree) {
        List<Expr> outputs = collect(tree);
        shareDomains();
        while (parts.size() > 1) {
            Map<List<Integer>, List<Edge>> links = links();
            if (parts.size() > 2 && parts.size() <= MOST_ENUMERATED && isConnected(links.keySet())) {
                enumerate(links);
            } else {
                joinBestPair(links);
            }
        }
        IntUnaryOperator place = places(parts.get(0).columns());
        return Rels.project(
                Rels.filter(parts.get(0).rel(), take(place)),
                outputs.stream().map(output -> Exprs.remap(output, place)).toList());
    }

    /** Gathers the tables and conjuncts of a tree, and returns its output in terms of all columns. */
    private List<Expr> collect(RelNode rel) {
        if (isMovable(rel)) {
            List<Expr> outputs = Expressions.concat(collect(rel.getInput(0)), collect(rel.getInput(1)));
            Expressions.substitute(RelParts.conjuncts((Join) rel), outputs)
                    .forEach(condition -> edges.add(new Edge(condition, Exprs.columns(condition))));
            return outputs;
        } else if (rel instanceof Project project
                && Plans.picksOnly(RelParts.expressions(project))
                && isMovable(project.getInput())) {
            return Expressions.substitute(RelParts.expressions(project), collect(project.getInput()));
        }
        int first = domains.size();
        RelNode table = apply(rel, costs);
        IntStream.range(0, Rels.width(table))
                .forEach(column -> domains.add(costs.estimates().domain(table, column)));
        parts.add(new Part(table, Plans.range(first, domains.size())));
        return Expressions.shift(Rels.columns(table), first);
    }

    /** Two large tables that join on what a small one has for its key share as few values as the small one has rows. */
    private void shareDomains() {
        for (boolean changed = true; changed; ) {
            changed = false;
            for (Edge edge : edges) {
                int[] pair = edge.columns().stream().toArray();
                if (edge.isKey() && pair.length == 2 && !domains.get(pair[0]).equals(domains.get(pair[1]))) {
                    Estimates.Domain shared = domains.get(pair[0]).sharedWith(domains.get(pair[1]));
                    domains.set(pair[0], shared);
                    domains.set(pair[1], shared);
                    changed = true;
                }
            }
        }
        parts.forEach(part -> costs.estimates()
                .assume(part.rel(), part.columns().stream().map(domains::get).toList()));
    }

    /** Returns the conjuncts that read two parts and no third, by the places of those, rising. */
    private Map<List<Integer>, List<Edge>> links() {
        int[] owners = new int[domains.size()];
        IntStream.range(0, parts.size())
                .forEach(part -> parts.get(part).columns().forEach(column -> owners[column] = part));
        Map<List<Integer>, List<Edge>> links = new LinkedHashMap<>();
        for (Edge edge : edges) {
            List<Integer> pair = edge.columns().stream()
                    .map(column -> owners[column])
                    .distinct()
                    .sorted()
                    .boxed()
                    .toList();
            if (pair.size() == 2) {
                links.computeIfAbsent(pair, linked -> new ArrayList<>()).add(edge);
            }
        }
        return links;
    }

    private boolean isConnected(Set<List<Integer>> pairs) {
        Set<Integer> reached = new HashSet<>(Set.of(0));
        for (int step = 0; step < parts.size(); step++) {
            pairs.stream()
                    .filter(pair -> pair.stream().anyMatch(reached::contains))
                    .forEach(reached::addAll);
        }
        return reached.size() == parts.size();
    }

    private void enumerate(Map<List<Integer>, List<Edge>> links) {
        List<Integer> columns =
                parts.stream().flatMap(part -> part.columns().stream()).toList();
        IntUnaryOperator place = places(columns);
        Map<List<Integer>, List<Expr>> conditions = new LinkedHashMap<>();
        links.forEach((pair, between) -> {
            conditions.put(
                    pair,
                    between.stream()
                            .map(edge -> Exprs.remap(edge.condition(), place))
                            .toList());
            edges.removeAll(between);
        });
        RelNode best = new JoinGraph(parts.stream().map(Part::rel).toList(), conditions).cheapestTree(costs);
        parts.clear();
        parts.add(new Part(best, columns));
    }

    private void joinBestPair(Map<List<Integer>, List<Edge>> links) {
        List<Integer> best = links.entrySet().stream()
                .min(Comparator.comparingDouble(link -> rowsOfJoin(link.getKey(), link.getValue())))
                .map(Map.Entry::getKey)
                .orElseGet(() -> Plans.range(0, parts.size()).stream()
                        .sorted(Comparator.comparingDouble(part -> size(part).rows()))
                        .limit(2)
                        .sorted()
                        .toList());
        Part right = parts.remove((int) best.get(1));
        Part left = parts.get(best.get(0));
        List<Integer> columns =
                Stream.concat(left.columns().stream(), right.columns().stream()).toList();
        parts.set(
                best.get(0),
                new Part(Rels.join(JoinKind.INNER, left.rel(), right.rel(), take(places(columns))), columns));
    }

    private double rowsOfJoin(List<Integer> pair, List<Edge> between) {
        List<Estimates.Domain> keys = between.stream()
                .filter(Edge::isKey)
                .map(edge -> domains.get(edge.columns().nextSetBit(0)))
                .toList();
        return size(pair.get(0)).join(size(pair.get(1)), keys).rows();
    }

    private Estimates.Size size(int part) {
        return costs.estimates().of(parts.get(part).rel());
    }

    /** Removes the conjuncts whose columns all have a place, and returns them in terms of those places. */
    private List<Expr> take(IntUnaryOperator place) {
        Predicate<Edge> ready = edge -> edge.columns().stream().allMatch(column -> place.applyAsInt(column) >= 0);
        List<Expr> conditions = edges.stream()
                .filter(ready)
                .map(edge -> Exprs.remap(edge.condition(), place))
                .toList();
        edges.removeIf(ready);
        return conditions;
    }

    private IntUnaryOperator places(List<Integer> columns) {
        int[] places = new int[domains.size()];
        Arrays.fill(places, -1);
        IntStream.range(0, columns.size()).forEach(place -> places[columns.get(place)] = place);
        return column -> places[column];
    }
}
