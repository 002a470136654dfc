package dev.tarn.internal.sql.cost;

import dev.tarn.internal.sql.algebra.Conditions;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.rel.Expand;
import dev.tarn.internal.sql.rel.Leaf;
import dev.tarn.internal.sql.rel.Recursion;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.Rex;
import dev.tarn.internal.sql.rel.Unnest;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.plan.JoinKind;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.Table;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rel.core.Union;

/**
 * Guesses how many rows a plan gives, from the tables' row counts, their statistics and the form of the filters. It
 * never looks at a value, so a cached plan suits every value alike.
 */
public final class Estimates {
    private static final double GROUPS = 0.2;
    private static final double ELEMENTS = 5;
    private static final double UNKNOWN_LIMIT = 100;
    private static final double ROUNDS = 10;
    private static final double ROWS_PER_ROUND = 100;

    /**
     * A guess.
     *
     * @param unfiltered the rows there would be without filters
     */
    public record Size(double rows, double unfiltered) {
        /** Takes the domain of each pair of columns that must be equal. */
        public Size join(Size other, List<Domain> keys) {
            if (keys.isEmpty()) {
                return new Size(rows * other.rows, unfiltered * other.unfiltered);
            }
            // Keys are seldom independent: together they take no more values than the smaller side has rows.
            double widest = keys.stream().mapToDouble(Domain::values).max().orElseThrow();
            double product = keys.stream().mapToDouble(Domain::values).reduce(1, (a, b) -> a * b);
            double values = Math.max(widest, Math.min(product, Math.min(unfiltered, other.unfiltered)));
            return new Size(rows * other.rows / values, Math.max(1, unfiltered * other.unfiltered / values));
        }

        Size withRows(double changed) {
            return new Size(changed, unfiltered);
        }
    }

    /**
     * How many distinct values a column has before any filter.
     *
     * @param counted whether statistics say so; otherwise it is the most that there could be
     */
    public record Domain(double values, boolean counted) {
        /** Without statistics, supposes that the smaller table holds each key once, and the larger no other keys. */
        public Domain sharedWith(Domain other) {
            if (counted != other.counted) {
                return counted ? this : other;
            }
            return new Domain(counted ? Math.max(values, other.values) : Math.min(values, other.values), counted);
        }
    }

    private final List<Table> tables;
    private final IdentityHashMap<RelNode, Size> known = new IdentityHashMap<>();
    private final IdentityHashMap<RelNode, List<Domain>> assumed = new IdentityHashMap<>();

    Estimates(List<Table> tables) {
        this.tables = tables;
    }

    /** Takes a better guess than the node alone would give. */
    public void assume(RelNode plan, List<Domain> columns) {
        assumed.put(plan, columns);
    }

    public Size of(RelNode plan) {
        Size size = known.get(plan);
        if (size == null) {
            size = estimate(plan);
            known.put(plan, size);
        }
        return size;
    }

    /** Returns the domain of an expression over a plan's columns, which is taken to be that of the first one it reads. */
    Domain domain(RelNode plan, Expr value) {
        int column = Exprs.columns(value).nextSetBit(0);
        return column < 0 ? new Domain(1, false) : domain(plan, column);
    }

    public Domain domain(RelNode plan, int column) {
        Plan.TableScan scan = Leaf.scanOf(plan);
        if (assumed.containsKey(plan)) {
            return assumed.get(plan).get(column);
        } else if (scan != null) {
            Table table = tables.get(scan.table());
            Long counted = table.distinctCounts()
                    .get(table.schema()
                            .columns()
                            .get(scan.columns().get(column))
                            .name());
            return new Domain(Math.max(1, counted == null ? table.estimatedRows() : counted), counted != null);
        } else if (plan instanceof Project project) {
            return domain(project.getInput(), Rex.toExpr(project.getProjects().get(column)));
        } else if (plan instanceof Aggregate aggregate
                && column < RelParts.keys(aggregate).size()) {
            Domain key = domain(aggregate.getInput(), RelParts.keys(aggregate).get(column));
            return key.counted ? key : new Domain(Math.min(key.values, of(plan).unfiltered), false);
        } else if (plan instanceof Join join && RelParts.kind(join) != JoinKind.MARK) {
            int width = Rels.width(join.getLeft());
            return column < width ? domain(join.getLeft(), column) : domain(join.getRight(), column - width);
        } else if (plan instanceof Filter || plan instanceof Sort) {
            return domain(plan.getInputs().get(0), column);
        }
        return new Domain(of(plan).unfiltered, false);
    }

    private Size estimate(RelNode plan) {
        Plan.TableScan scan = Leaf.scanOf(plan);
        if (scan != null) {
            Table table = tables.get(scan.table());
            double rows = Math.max(1, table.estimatedRows());
            return new Size(rows * Selectivity.of(scan.filters(), table), rows);
        } else if (plan instanceof Leaf leaf && leaf.plan() instanceof Plan.Rows rows) {
            return new Size(rows.rows().size(), Math.max(1, rows.rows().size()));
        } else if (Recursion.identityRead(plan) != null) {
            return new Size(ROWS_PER_ROUND, ROWS_PER_ROUND);
        } else if (plan instanceof Recursion recursion) {
            double rows = Math.max(1, of(recursion.getLeft()).rows + ROUNDS * of(recursion.getRight()).rows);
            return new Size(rows, rows);
        } else if (plan instanceof Join join) {
            return join(join);
        } else if (plan instanceof Union union) {
            return union.getInputs().stream()
                    .map(this::of)
                    .reduce((a, b) -> new Size(a.rows + b.rows, a.unfiltered + b.unfiltered))
                    .orElseThrow();
        }
        Size input = of(plan.getInputs().get(0));
        if (plan instanceof Filter filter) {
            return input.withRows(input.rows * Selectivity.of(RelParts.conjuncts(filter)));
        } else if (plan instanceof Aggregate aggregate) {
            return groups(aggregate, input);
        } else if (plan instanceof Expand expand) {
            return new Size(
                    input.rows * expand.projections().size(),
                    input.unfiltered * expand.projections().size());
        } else if (plan instanceof Unnest) {
            return new Size(input.rows * ELEMENTS, input.unfiltered * ELEMENTS);
        } else if (RelParts.isLimit(plan)) {
            return input.withRows(Math.min(input.rows, UNKNOWN_LIMIT));
        }
        return input;
    }

    private Size groups(Aggregate aggregate, Size input) {
        List<Domain> keys = RelParts.keys(aggregate).stream()
                .map(key -> domain(aggregate.getInput(), key))
                .toList();
        double most = keys.stream().mapToDouble(Domain::values).reduce(1, (a, b) -> a * b);
        double share = keys.stream().allMatch(Domain::counted) ? 1 : GROUPS;
        return keys.isEmpty()
                ? new Size(1, 1)
                : new Size(Math.min(most, input.rows * share), Math.max(1, Math.min(most, input.unfiltered * share)));
    }

    private Size join(Join join) {
        Size left = of(join.getLeft());
        Size right = of(join.getRight());
        int width = Rels.width(join.getLeft());
        List<Domain> keys = new ArrayList<>();
        for (Expr conjunct : RelParts.conjuncts(join)) {
            Expr.Compare key = Conditions.asKey(conjunct, width);
            if (key != null) {
                keys.add(domain(join.getLeft(), key.left())
                        .sharedWith(domain(join.getRight(), Expressions.shift(key.right(), -width))));
            }
        }
        Size pairs = left.join(right, keys);
        return switch (RelParts.kind(join)) {
            case INNER -> pairs;
            case LEFT -> pairs.withRows(Math.max(pairs.rows, left.rows));
            case RIGHT -> pairs.withRows(Math.max(pairs.rows, right.rows));
            case FULL -> pairs.withRows(Math.max(pairs.rows, left.rows + right.rows));
            case SEMI -> left.withRows(Math.min(pairs.rows, left.rows));
            default -> left;
        };
    }
}
