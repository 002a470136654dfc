package dev.tarn.internal.vector.runtime;

import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.operator.sort.TopNSink;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.TableSchema;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Has the columns that a top-N only carries read for its winners alone, by a {@link Plan.Fetch}.
 *
 * <p>For {@code SELECT url, args, ts … ORDER BY ts LIMIT 20}, the plan is rewritten so that the scan returns the row id
 * in place of both {@code url} and {@code args}. No column moves, and the operators in between only pass those two on.
 * The top-N keeps the early columns and one row id; afterwards the scan is asked for the rest of 20 rows.
 */
final class LateFetch {
    private static final int EARLY = Plan.Fetch.EARLY;
    /** For more winners than this, most pages would be read twice. */
    private static final int MOST_WINNERS = 1024;

    /**
     * A plan with row ids in place of some columns.
     *
     * @param origins by column, the table column to fetch, or {@link #EARLY}
     *
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record Deferred(Plan plan, int[] origins) {}

    private LateFetch() {}

    /** Returns nothing for other than a small top-N, or if every column is needed before the winners are known. */
    static Optional<Plan> of(Plan.Limit limit, Assembly assembly) {
        if (!(limit.input() instanceof Plan.Sort sort)
                || !assembly.query().uses(Shortcut.LATE_FETCH)
                || !(assembly.evaluate(limit.count()) instanceof Long count && count <= MOST_WINNERS)
                || (assembly.evaluate(limit.offset()) instanceof Long offset && offset > TopNSink.MAX_ROWS - count)) {
            return Optional.empty();
        }
        BitSet needed = new BitSet();
        sort.keys().forEach(key -> needed.set(key.column()));
        return defer(sort.input(), needed, assembly.query())
                .filter(input -> Arrays.stream(input.origins()).anyMatch(origin -> origin != EARLY))
                .map(input -> fetchAbove(limit, sort, input));
    }

    private static Plan fetchAbove(Plan.Limit limit, Plan.Sort sort, Deferred input) {
        int[] origins = input.origins();
        List<Integer> kept = IntStream.concat(
                        IntStream.range(0, origins.length).filter(column -> origins[column] == EARLY),
                        IntStream.range(0, origins.length)
                                .filter(column -> origins[column] != EARLY)
                                .limit(1))
                .boxed()
                .toList();
        Plan sorted = new Plan.Sort(
                pick(input.plan(), kept),
                sort.keys().stream().map(key -> key.remap(kept::indexOf)).toList());
        return new Plan.Fetch(
                new Plan.Limit(sorted, limit.offset(), limit.count()),
                Arrays.stream(origins).boxed().toList(),
                sort.fields());
    }

    private static Plan pick(Plan plan, List<Integer> columns) {
        List<Field> fields = columns.stream().map(plan.fields()::get).toList();
        if (plan instanceof Plan.TableScan scan) {
            return new Plan.TableScan(
                    scan.table(), columns.stream().map(scan.columns()::get).toList(), scan.filters(), fields);
        }
        return plan instanceof Plan.Project project
                ? new Plan.Project(
                        project.input(),
                        columns.stream().map(project.expressions()::get).toList(),
                        fields)
                : new Plan.Project(
                        plan, columns.stream().<Expr>map(plan::column).toList(), fields);
    }

    /** Follows the streamed rows down to their scan, adding to the columns needed on the way, and rebuilds upwards. */
    private static Optional<Deferred> defer(Plan plan, BitSet needed, Query query) {
        if (plan instanceof Plan.TableScan scan
                && query.tables().get(scan.table()).supportsFetch()) {
            return Optional.of(
                    deferInScan(scan, needed, query.tables().get(scan.table()).schema()));
        }
        if (plan instanceof Plan.Filter filter) {
            needed.or(Exprs.columns(filter.condition()));
            return defer(filter.input(), needed, query)
                    .map(input -> new Deferred(new Plan.Filter(input.plan(), filter.condition()), input.origins()));
        }
        if (plan instanceof Plan.Project project) {
            BitSet below = new BitSet();
            for (int i = 0; i < project.expressions().size(); i++) {
                Expr expression = project.expressions().get(i);
                if (needed.get(i) || !(expression instanceof Expr.ColumnRef)) {
                    below.or(Exprs.columns(expression));
                }
            }
            return defer(project.input(), below, query).map(input -> projectOver(input, project));
        }
        if (plan instanceof Plan.Join join
                && join.kind().returnsProbe()
                && !join.kind().keepsUnmatchedBuild()) {
            join.keys().forEach(key -> needed.set(key.probe()));
            needed.or(Exprs.columns(join.condition()));
            needed.or(Exprs.columns(join.mark()));
            return defer(join.probe(), needed.get(0, join.probe().fields().size()), query)
                    .map(probe -> joinOver(probe, join));
        }
        return Optional.empty();
    }

    /** A column that a filter decodes anyway, or that a partition gives for nothing, is not worth deferring. */
    private static Deferred deferInScan(Plan.TableScan scan, BitSet needed, TableSchema schema) {
        BitSet early = new BitSet();
        needed.stream().forEach(position -> early.set(scan.columns().get(position)));
        scan.filters().forEach(filter -> early.or(Exprs.columns(filter)));
        List<Integer> columns = new ArrayList<>(scan.columns());
        int[] origins = new int[columns.size()];
        for (int i = 0; i < origins.length; i++) {
            int column = columns.get(i);
            boolean late = !early.get(column) && !schema.isPartitionKey(column);
            origins[i] = late ? column : EARLY;
            columns.set(i, late ? ScanRequest.ROW_ID : column);
        }
        Plan.TableScan narrow =
                new Plan.TableScan(scan.table(), columns, scan.filters(), withRowIds(scan.fields(), origins));
        return new Deferred(narrow, origins);
    }

    private static Deferred projectOver(Deferred input, Plan.Project project) {
        List<Expr> expressions = new ArrayList<>(project.expressions());
        int[] origins = new int[expressions.size()];
        Arrays.fill(origins, EARLY);
        for (int i = 0; i < origins.length; i++) {
            if (expressions.get(i) instanceof Expr.ColumnRef column && input.origins()[column.index()] != EARLY) {
                origins[i] = input.origins()[column.index()];
                expressions.set(i, new Expr.ColumnRef(column.index(), Type.Scalar.BIGINT));
            }
        }
        return new Deferred(
                new Plan.Project(input.plan(), expressions, withRowIds(project.fields(), origins)), origins);
    }

    private static Deferred joinOver(Deferred probe, Plan.Join join) {
        int[] origins = Arrays.copyOf(probe.origins(), join.fields().size());
        Arrays.fill(origins, probe.origins().length, origins.length, EARLY);
        return new Deferred(
                new Plan.Join(join.kind(), probe.plan(), join.build(), join.keys(), join.condition(), join.mark()),
                origins);
    }

    private static List<Field> withRowIds(List<Field> fields, int[] origins) {
        List<Field> result = new ArrayList<>(fields);
        for (int i = 0; i < origins.length; i++) {
            if (origins[i] != EARLY) {
                result.set(i, new Field(fields.get(i).name(), Type.Scalar.BIGINT));
            }
        }
        return result;
    }
}
