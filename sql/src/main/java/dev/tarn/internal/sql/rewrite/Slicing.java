package dev.tarn.internal.sql.rewrite;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.optimize.Optimizer;
import dev.tarn.internal.sql.rel.Relation;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.Table;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * How a query's rows divide into slices that can be computed apart. A slice is the rows with some values in {@code columns}.
 *
 * <p>The optimizer is the judge. We ask it for {@code SELECT * FROM (query) WHERE ds = ?}, and see which scans the filter
 * reaches on a partition key. The slice for a day then depends only on that day's partitions of those, and on all of the others.
 *
 * @param columns none if the query is a single slice
 */
public record Slicing(List<Integer> columns, List<Input> inputs) {
    /** Far above the number of any real parameter. */
    private static final int FIRST_MARKER = 1 << 30;

    /**
     * One scan.
     *
     * @param keys for those of the slices' columns that select its partitions, the place of its partition key
     * @param read the columns of the table that it uses
     */
    public record Input(Table table, Map<Integer, Integer> keys, Set<Integer> read) {}

    /** Slices by as many of the candidate columns as follow the partitions of one table, preferably the largest. */
    public static Slicing of(Relation query, List<Table> tables, List<Integer> candidates) {
        List<Expr> outputs = query.columns();
        List<Expr> markers = candidates.stream()
                .filter(column -> outputs.get(column).type().layout() != Layout.DOUBLE)
                .<Expr>map(column -> new Expr.Compare(
                        Comparison.NOT_DISTINCT,
                        outputs.get(column),
                        new Expr.Parameter(
                                FIRST_MARKER + column, outputs.get(column).type())))
                .toList();
        Plan probed = Optimizer.optimize(query.filter(markers), tables);
        List<Input> inputs = scans(probed).map(scan -> input(scan, tables)).toList();
        List<Integer> columns = inputs.stream()
                .sorted(Comparator.comparingLong(input -> -input.table().estimatedRows()))
                .map(input -> input.keys().keySet())
                .filter(keys -> !keys.isEmpty()
                        && needsRowsOf(
                                probed,
                                scan -> input(scan, tables).keys().keySet().containsAll(keys)))
                .findFirst()
                .map(List::copyOf)
                .orElse(List.of());
        inputs.forEach(input -> input.keys().keySet().retainAll(columns));
        return new Slicing(columns, inputs);
    }

    private static Stream<Plan.TableScan> scans(Plan plan) {
        return plan instanceof Plan.TableScan scan
                ? Stream.of(scan)
                : plan.inputs().stream().flatMap(Slicing::scans);
    }

    private static Input input(Plan.TableScan scan, List<Table> tables) {
        Table table = tables.get(scan.table());
        Map<Integer, Integer> keys = new TreeMap<>();
        Set<Integer> read = new TreeSet<>(scan.columns());
        for (Expr filter : scan.filters()) {
            Exprs.columns(filter).stream().forEach(read::add);
            if (filter instanceof Expr.Compare compare
                    && compare.left() instanceof Expr.ColumnRef column
                    && compare.right() instanceof Expr.Parameter marker
                    && marker.index() >= FIRST_MARKER) {
                int place = table.schema()
                        .partitionKeys()
                        .indexOf(table.schema().columns().get(column.index()).name());
                if (place >= 0) {
                    keys.put(marker.index() - FIRST_MARKER, place);
                }
            }
        }
        return new Input(table, keys, read);
    }

    /** Returns whether a plan has no rows if some scans have none. Only then do their partitions tell which slices there are. */
    private static boolean needsRowsOf(Plan plan, Predicate<Plan.TableScan> scans) {
        if (plan instanceof Plan.TableScan scan) {
            return scans.test(scan);
        } else if (plan instanceof Plan.Join join) {
            boolean probe = needsRowsOf(join.probe(), scans);
            boolean build = needsRowsOf(join.build(), scans);
            return (probe && build)
                    || (probe && !join.kind().keepsUnmatchedBuild())
                    || (build && !join.kind().keepsUnmatchedProbe());
        } else if (plan instanceof Plan.Rows
                || (plan instanceof Plan.Aggregate aggregate && aggregate.keys().isEmpty())) {
            return false;
        }
        return plan.inputs().stream().allMatch(input -> needsRowsOf(input, scans));
    }

    /** Returns the condition, never NULL, that a row of a plan with the query's columns is in one of some slices. */
    Expr within(RelNode plan, List<List<@Nullable Object>> slices) {
        List<Expr> outputs = Rels.columns(plan);
        List<Expr> keys = columns.stream().map(outputs::get).toList();
        return slices.isEmpty()
                ? Expr.Literal.FALSE
                : Expressions.or(slices.stream()
                        .map(slice -> Expressions.and(Expressions.same(keys, literals(keys, slice))))
                        .toList());
    }

    private static List<Expr> literals(List<Expr> keys, List<@Nullable Object> slice) {
        return IntStream.range(0, keys.size())
                .<Expr>mapToObj(i -> new Expr.Literal(slice.get(i), keys.get(i).type()))
                .toList();
    }

    /** Puts a slice's values in the place of the columns that it fixes. */
    Expr on(List<@Nullable Object> slice, Expr expr) {
        return Exprs.rewrite(
                expr,
                node -> node instanceof Expr.ColumnRef column && columns.contains(column.index())
                        ? new Expr.Literal(slice.get(columns.indexOf(column.index())), column.type())
                        : node);
    }
}
