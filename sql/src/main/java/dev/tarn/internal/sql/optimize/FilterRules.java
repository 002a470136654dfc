package dev.tarn.internal.sql.optimize;

import dev.tarn.internal.sql.algebra.Conditions;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.rel.Leaf;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.Unary;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.plan.JoinKind;
import dev.tarn.internal.vector.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;

/** The ways down for a condition that Calcite's rules do not know. */
final class FilterRules {
    /** A condition is not pushed through a projection that would add more than this many nodes to it. */
    private static final int MOST_GROWTH = 200;

    private FilterRules() {}

    /** Moves conjuncts into a scan, below an operator of our own, or below a projection that Calcite would pass with all or none. */
    static RelNode transpose(Filter filter) {
        RelNode input = filter.getInput().stripped();
        Plan.TableScan scan = Leaf.scanOf(input);
        if (scan != null) {
            Stream<Expr> added = RelParts.conjuncts(filter).stream()
                    .flatMap(conjunct -> Conditions.split(conjunct).stream())
                    .map(conjunct -> Exprs.remap(conjunct, scan.columns()::get));
            List<Expr> filters =
                    Stream.concat(scan.filters().stream(), added).distinct().toList();
            return ((Leaf) input).with(new Plan.TableScan(scan.table(), scan.columns(), filters, scan.fields()));
        } else if (input instanceof Project project) {
            List<Expr> sources = RelParts.expressions(project);
            return transpose(
                    filter,
                    conjunct -> Optional.of(Expressions.substitute(conjunct, sources))
                            .filter(below -> !Expressions.isVolatile(below)
                                    && Expressions.size(below) <= Expressions.size(conjunct) + MOST_GROWTH));
        }
        return input instanceof Unary own ? transpose(filter, own::below) : filter;
    }

    private static RelNode transpose(Filter filter, Function<Expr, Optional<Expr>> restate) {
        RelNode passed = filter.getInput().stripped();
        List<Expr> below = new ArrayList<>();
        List<Expr> above = new ArrayList<>();
        RelParts.conjuncts(filter)
                .forEach(conjunct -> restate.apply(conjunct).ifPresentOrElse(below::add, () -> above.add(conjunct)));
        return below.isEmpty()
                ? filter
                : Rels.filter(
                        passed.copy(passed.getTraitSet(), List.of(Rels.filter(passed.getInput(0), below))), above);
    }

    /** Gives each side of each join its part of an OR over both. Calcite's rule for that would also copy what may fail. */
    static RelNode splitAlternatives(RelNode rel) {
        RelNode rewritten = RelParts.mapInputs(rel, FilterRules::splitAlternatives);
        if (!(rewritten instanceof Join join)) {
            return rewritten;
        }
        JoinKind kind = RelParts.kind(join);
        int width = Rels.width(join.getLeft());
        List<Expr> on = RelParts.conjuncts(join);
        List<Expr> left = kind.keepsUnmatchedProbe() ? List.of() : Conditions.withinAlternatives(on, 0, width);
        List<Expr> right =
                kind.keepsUnmatchedBuild() ? List.of() : Conditions.withinAlternatives(on, width, Integer.MAX_VALUE);
        return join.copy(
                join.getTraitSet(),
                List.of(
                        Rels.filter(join.getLeft(), left),
                        Rels.filter(join.getRight(), Expressions.shift(right, -width))));
    }
}
