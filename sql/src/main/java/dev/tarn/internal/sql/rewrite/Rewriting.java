package dev.tarn.internal.sql.rewrite;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.optimize.Optimizer;
import dev.tarn.internal.sql.rel.Leaf;
import dev.tarn.internal.sql.rel.Metadata;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Relation;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.Table;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.jspecify.annotations.Nullable;

/**
 * Puts materialized views in the place of a query's aggregations.
 *
 * <p>A view is read as its fresh slices from its table, together with its stale ones from its own query. That always has
 * the rows that the view would have if it were refreshed. So yesterday comes from the view while today is still being ingested.
 */
public final class Rewriting {
    /** Each is a term of a condition. With more, the view is overdue for a refresh. */
    private static final int MOST_STALE_SLICES = 1000;

    private final BoundPlan original;
    private final UnaryOperator<Expr> folding;
    private final List<Table> tables;
    private final Set<String> notes = new LinkedHashSet<>();
    private final RelOptCluster cluster = Metadata.newCluster();
    private RelNode plan;

    /** @param folding replaces the constant parts of an expression by their values in this run */
    public Rewriting(Statement.Select query, UnaryOperator<Expr> folding) {
        this.original = query.rows();
        this.folding = folding;
        this.tables = new ArrayList<>(original.tables());
        this.plan = resolve(query.logical().relation().rel(), original);
    }

    /** Returns whether a query is of the kind that views answer. A lookup is left to its table, whose layout is made for it. */
    public static boolean mayApply(Statement.Select query) {
        return RelParts.contains(query.logical().relation().rel(), Aggregate.class::isInstance);
    }

    /** Uses a view wherever it fits. Its staleness is asked for only if it does. */
    public void tryView(ViewQuery view, Supplier<Staleness> staleness) {
        if (view.isStoredExactly()
                && view.isRepeatable()
                && tables.containsAll(view.select().rows().tables())) {
            plan = rewrite(
                    plan,
                    view.table(),
                    resolve(view.unordered().rel(), view.select().rows()),
                    staleness);
        }
    }

    private RelNode rewrite(RelNode node, Table table, RelNode view, Supplier<Staleness> staleness) {
        Optional<RelNode> replaced = node instanceof Aggregate aggregate
                ? Regrouping.of(aggregate, view, folding)
                        .flatMap(match ->
                                viewRows(table, view, staleness.get(), match).map(match::over))
                : Optional.empty();
        return replaced.orElseGet(() -> RelParts.mapInputs(node, input -> rewrite(input, table, view, staleness)));
    }

    /** Returns nothing if no slice that the query may need is fresh. */
    private Optional<RelNode> viewRows(Table table, RelNode view, Staleness staleness, Regrouping match) {
        Slicing slicing = staleness.slicing();
        List<Expr> selective = match.residue().stream()
                .filter(condition -> Exprs.columns(condition).stream().allMatch(slicing.columns()::contains))
                .toList();
        Predicate<List<@Nullable Object>> needed = slice -> selective.stream()
                .map(condition -> folding.apply(slicing.on(slice, condition)))
                .noneMatch(outcome -> outcome instanceof Expr.Literal && !outcome.equals(Expr.Literal.TRUE));
        if (staleness.stale().size() > MOST_STALE_SLICES) {
            return Optional.empty();
        }
        List<List<@Nullable Object>> stale =
                staleness.stale().stream().filter(needed).toList();
        if (!stale.isEmpty()
                && (match.needsFreshRows() || staleness.fresh().stream().noneMatch(needed))) {
            return Optional.empty();
        }
        if (!tables.contains(table)) {
            tables.add(table);
        }
        RelNode stored = new Leaf(cluster, Plans.scan(table, tables.indexOf(table)));
        if (stale.isEmpty()) {
            notes.add("Answered from materialized view %s.".formatted(table.name()));
            return Optional.of(stored);
        }
        notes.add("Answered from materialized view %s, but for %d stale partition%s."
                .formatted(table.name(), stale.size(), stale.size() == 1 ? "" : "s"));
        Expr isStale = slicing.within(stored, stale);
        return Optional.of(Rels.unionAll(
                List.of(Rels.filter(stored, List.of(Expressions.not(isStale))), Rels.filter(view, List.of(isStale)))));
    }

    /** Returns a copy with values for its parameters, folded constants, and our numbers for its tables. */
    private RelNode resolve(RelNode node, BoundPlan owner) {
        UnaryOperator<Expr> values = expr -> folding.apply(Exprs.bind(expr, owner.parameters()));
        if (!(node instanceof Leaf leaf)) {
            return RelParts.rebuild(
                    node,
                    node.getInputs().stream()
                            .map(input -> resolve(input, owner))
                            .toList(),
                    values);
        } else if (leaf.plan() instanceof Plan.WorkingTable) {
            return new Leaf(cluster, leaf.plan());
        } else if (leaf.plan() instanceof Plan.TableScan scan) {
            int table = tables.indexOf(owner.tables().get(scan.table()));
            return new Leaf(cluster, new Plan.TableScan(table, scan.columns(), scan.filters(), scan.fields()));
        }
        List<List<Expr>> rows = ((Plan.Rows) leaf.plan())
                .rows().stream().map(row -> row.stream().map(values).toList()).toList();
        return new Leaf(cluster, new Plan.Rows(rows, leaf.plan().fields()));
    }

    /** Says which views were used. */
    public List<String> notes() {
        return List.copyOf(notes);
    }

    public BoundPlan result() {
        return notes.isEmpty()
                ? original
                : new BoundPlan(
                        Optimizer.optimize(
                                new Relation(plan, Field.names(original.plan().fields())), tables),
                        List.copyOf(tables),
                        List.of());
    }
}
