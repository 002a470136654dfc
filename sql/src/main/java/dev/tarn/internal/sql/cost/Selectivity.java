package dev.tarn.internal.sql.cost;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableColumn;
import dev.tarn.internal.vector.table.TableSchema;
import java.util.Arrays;
import java.util.BitSet;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.DoubleStream;

/**
 * Guesses the share of rows that conditions keep, from their form and a table's statistics.
 *
 * <p>What matters most is that naming one entity beats naming one partition: {@code user_id = ?} leaves a handful
 * of rows however large the table, and {@code ds = ?} a good part of it.
 */
final class Selectivity {
    private static final double PARTITION = 0.3;
    private static final double VALUE = 1e-3;
    private static final double KEY = 1e-5;
    private static final double LIST = 0.02;
    private static final double OTHER = 0.3;

    private Selectivity() {}

    /** Takes conditions on the columns of a table. */
    static double of(List<Expr> conjuncts, Table table) {
        return combine(conjuncts, column -> equality(table, column, (double) Math.max(1, table.estimatedRows())));
    }

    /** Takes conditions on columns of which nothing is known. */
    static double of(List<Expr> conjuncts) {
        return combine(conjuncts, column -> LIST);
    }

    /** Returns the share of a table's rows that hold one value of a column. */
    private static double equality(Table table, int index, double rows) {
        TableSchema schema = table.schema();
        TableColumn column = schema.columns().get(index);
        Long counted = table.distinctCounts().get(column.name());
        if (counted != null) {
            return 1.0 / Math.max(1, counted);
        }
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
