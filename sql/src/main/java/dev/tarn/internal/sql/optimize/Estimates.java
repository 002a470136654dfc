package dev.tarn.internal.sql.optimize;

import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.vector.expr.Expr;
import dev.tarn.internal.vector.expr.Exprs;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.scan.Table;
import dev.tarn.internal.vector.scan.TableColumn;
import dev.tarn.internal.vector.scan.TableSchema;
import dev.tarn.internal.vector.type.Type;
import java.util.Arrays;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;

/**
 * Guesses how many rows a plan gives, from the tables' row counts and the form of the filters. It never looks at a
 * value, so a cached plan suits every value alike.
 *
 * <p>What matters most is that naming one entity beats naming one partition: {@code user_id = ?} leaves a handful
 * of rows however large the table, and {@code ds = ?} a good part of it.
 */
final class Estimates {
    private static final double PARTITION = 0.3;
    private static final double VALUE = 1e-3;
    private static final double KEY = 1e-5;
    private static final double LIST = 0.02;
    private static final double OTHER = 0.3;
    private static final double GROUPS = 0.2;
    private static final double UNKNOWN_LIMIT = 100;

    /**
     * A guess.
     *
     * @param unfiltered the rows there would be without filters, which stands in for the number of distinct keys
     */
    record Size(double rows, double unfiltered) {
        /** Supposes that the side with fewer distinct keys holds each key once. */
        Size join(Size other, boolean keyed) {
            return keyed
                    ? new Size(
                            rows * other.rows / Math.min(unfiltered, other.unfiltered),
                            Math.max(unfiltered, other.unfiltered))
                    : new Size(rows * other.rows, unfiltered * other.unfiltered);
        }

        Size withRows(double changed) {
            return new Size(changed, unfiltered);
        }
    }

    private final List<Table> tables;
    private final IdentityHashMap<Plan, Size> known = new IdentityHashMap<>();

    Estimates(List<Table> tables) {
        this.tables = tables;
    }

    Size of(Plan plan) {
        Size size = known.get(plan);
        if (size == null) {
            size = estimate(plan);
            known.put(plan, size);
        }
        return size;
    }

    private Size estimate(Plan plan) {
        if (plan instanceof Plan.TableScan scan) {
            Table table = tables.get(scan.table());
            double rows = Math.max(1, table.estimatedRows());
            return new Size(rows * combine(scan.filters(), column -> equality(table.schema(), column, rows)), rows);
        } else if (plan instanceof Plan.Rows rows) {
            return new Size(rows.rows().size(), Math.max(1, rows.rows().size()));
        } else if (plan instanceof Plan.Join join) {
            return join(join);
        } else if (plan instanceof Plan.UnionAll union) {
            return union.inputs().stream()
                    .map(this::of)
                    .reduce((a, b) -> new Size(a.rows + b.rows, a.unfiltered + b.unfiltered))
                    .orElseThrow();
        }
        Size input = of(plan.inputs().get(0));
        if (plan instanceof Plan.Filter filter) {
            return input.withRows(input.rows * combine(Exprs.conjuncts(filter.condition()), column -> LIST));
        } else if (plan instanceof Plan.Aggregate aggregate) {
            return aggregate.keys().isEmpty()
                    ? new Size(1, 1)
                    : new Size(input.rows * GROUPS, Math.max(1, input.unfiltered * GROUPS));
        } else if (plan instanceof Plan.Limit) {
            return input.withRows(Math.min(input.rows, UNKNOWN_LIMIT));
        }
        return input;
    }

    private Size join(Plan.Join join) {
        Size probe = of(join.probe());
        Size build = of(join.build());
        int width = Plans.width(join.probe());
        Size pairs = probe.join(
                build,
                Exprs.conjuncts(join.condition()).stream()
                        .anyMatch(conjunct -> Conditions.asKey(conjunct, width) != null));
        return switch (join.kind()) {
            case INNER -> pairs;
            case LEFT -> pairs.withRows(Math.max(pairs.rows, probe.rows));
            case RIGHT -> pairs.withRows(Math.max(pairs.rows, build.rows));
            case FULL -> pairs.withRows(Math.max(pairs.rows, probe.rows + build.rows));
            case SEMI -> probe.withRows(Math.min(pairs.rows, probe.rows));
            case RIGHT_SEMI -> build.withRows(Math.min(pairs.rows, build.rows));
            case RIGHT_ANTI -> build;
            case ANTI, SINGLE, MARK -> probe;
        };
    }

    /** Returns the share of a table's rows that hold one value of a column. */
    private static double equality(TableSchema schema, int index, double rows) {
        TableColumn column = schema.columns().get(index);
        if (schema.partitionKeys().contains(column.name()) || column.type() == Type.Scalar.BOOLEAN) {
            return PARTITION;
        }
        boolean key = schema.primaryKeys().contains(column.name())
                || Arrays.stream(schema.options().getOrDefault("bucket-key", "").split(",", -1))
                        .anyMatch(name -> name.strip().equals(column.name()));
        return key ? Math.min(KEY, Math.pow(rows, -2.0 / 3)) : Math.min(VALUE, 1 / Math.sqrt(rows));
    }

    /** Filters tend to overlap, so each counts half as much as the stronger one before it. */
    private static double combine(List<Expr> conjuncts, IntToDoubleFunction equality) {
        double share = 1;
        double weight = 1;
        for (double next : conjuncts.stream()
                .mapToDouble(conjunct -> selectivity(conjunct, equality))
                .sorted()
                .toArray()) {
            share *= Math.pow(next, weight);
            weight /= 2;
        }
        return share;
    }

    private static double selectivity(Expr condition, IntToDoubleFunction equality) {
        if (condition instanceof Expr.And and) {
            return combine(and.operands(), equality);
        } else if (condition instanceof Expr.Or or) {
            return anyOf(or.operands().stream()
                    .mapToDouble(branch -> selectivity(branch, equality))
                    .summaryStatistics());
        } else if (condition instanceof Expr.Not not) {
            return Math.max(0.5, 1 - selectivity(not.value(), equality));
        }
        BitSet columns = Exprs.columns(condition);
        if (columns.cardinality() != 1) {
            return columns.isEmpty() ? 1 : OTHER;
        }
        double one = equality.applyAsDouble(columns.nextSetBit(0));
        if (condition instanceof Expr.In in) {
            return anyOf(DoubleStream.generate(() -> one)
                    .limit(in.candidates().size())
                    .summaryStatistics());
        }
        if (condition instanceof Expr.Compare compare) {
            return switch (compare.comparison()) {
                case EQUAL, NOT_DISTINCT -> one;
                case NOT_EQUAL, DISTINCT -> 1 - one;
                default -> one >= PARTITION ? 1 - PARTITION : OTHER;
            };
        }
        return OTHER;
    }

    /** However many entities a list names, they are taken to be a small part of the table. */
    private static double anyOf(DoubleSummaryStatistics shares) {
        return Math.min(shares.getSum(), shares.getMax() < LIST ? LIST : 1);
    }
}
