package dev.tarn.internal.vector.runtime;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.expression.eval.ExprCondition;
import dev.tarn.internal.vector.expression.eval.ExprText;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.runtime.pipeline.Flow;
import dev.tarn.internal.vector.runtime.pipeline.Signal;
import dev.tarn.internal.vector.runtime.pipeline.Source;
import dev.tarn.internal.vector.table.Condition;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Opens a table's scan once the joins above it know their keys. */
final class ScanSource implements Source {
    private final Query query;
    private final Plan.TableScan plan;
    private final Table table;
    private final List<Integer> columns;
    private final List<Expr> filters;
    private final List<RuntimeFilter> runtimeFilters;
    private final ScanMetrics metrics;
    private volatile @Nullable Scan scan;

    /** All expressions number the columns as the table does. */
    ScanSource(
            Query query,
            Plan.TableScan plan,
            List<Integer> columns,
            List<Expr> filters,
            List<RuntimeFilter> runtimeFilters) {
        this.query = query;
        this.plan = plan;
        this.table = query.tables().get(plan.table());
        this.metrics = new ScanMetrics(table.name());
        this.columns = columns;
        this.filters = filters;
        this.runtimeFilters = runtimeFilters.stream()
                .filter(filter -> !Exprs.columns(filter.key()).isEmpty())
                .toList();
    }

    /** Two scans in a plan may be equal, so this asks for the very node. */
    @SuppressWarnings("ReferenceEquality")
    boolean reads(Plan.TableScan node) {
        return plan == node;
    }

    ScanMetrics metrics() {
        return metrics;
    }

    List<Signal> prerequisites() {
        List<Signal> builds = new ArrayList<>();
        for (RuntimeFilter filter : runtimeFilters) {
            if (filter instanceof RuntimeFilter.JoinKeys keys) {
                builds.add(keys.built());
            }
        }
        return builds;
    }

    @Override
    public CompletableFuture<Readers> open() {
        return openScan(false).thenApply(Readers::of);
    }

    /** Opens the scan at the start of a flow, for an operator that reads it a bucket at a time. */
    static CompletableFuture<Scan> openScanOf(Flow flow) {
        return ((ScanSource) flow.source()).openScan(true);
    }

    private CompletableFuture<Scan> openScan(boolean byBucket) {
        return open(runtimeFilters, byBucket).thenApply(opened -> {
            scan = opened;
            return opened;
        });
    }

    /** Prunes by what is known before anything runs, for EXPLAIN. */
    CompletableFuture<Scan> openUnfiltered() {
        return open(List.of(), false);
    }

    private CompletableFuture<Scan> open(List<RuntimeFilter> known, boolean byBucket) {
        List<Condition> conditions = new ArrayList<>();
        joinNeighbours(filters).forEach(filter -> conditions.add(ExprCondition.of(filter, query.environment())));
        ScanRequest.Order order = null;
        for (RuntimeFilter filter : known) {
            if (filter instanceof RuntimeFilter.JoinKeys keys) {
                keys.join().filterOn(keys.keyIndex(), keys.key()).ifPresent(conditions::add);
            } else if (filter instanceof RuntimeFilter.TopN top) {
                conditions.add(top.cutOff().on(top.key().index(), top.key().type()));
                order = new ScanRequest.Order(top.key().index(), top.descending());
            }
        }
        Set<Shortcut> shortcuts = query.scanShortcuts();
        if (byBucket && order != null) {
            // A scan that is planned as far as a top-N gets has no buckets to be read by.
            shortcuts = shortcuts.stream()
                    .filter(shortcut -> shortcut != Shortcut.LAZY_PLANNING)
                    .collect(Collectors.toSet());
        }
        return table.scan(new ScanRequest(columns, conditions, order, shortcuts, metrics));
    }

    /** Makes one condition of {@code x >= 1} and {@code x < 9}, which then costs one pass over the column. */
    private static List<Expr> joinNeighbours(List<Expr> conjuncts) {
        List<List<Expr>> groups = new ArrayList<>();
        for (int i = 0; i < conjuncts.size(); i++) {
            Expr next = conjuncts.get(i);
            Expr before = i == 0 ? null : conjuncts.get(i - 1);
            if (before == null
                    || !Exprs.columns(before).equals(Exprs.columns(next))
                    || !Evaluators.isPure(before)
                    || !Evaluators.isPure(next)) {
                groups.add(new ArrayList<>());
            }
            groups.get(groups.size() - 1).add(next);
        }
        return groups.stream().map(Exprs::and).toList();
    }

    /** Returns a scan for more columns of rows that this one has returned. */
    Scan fetch(long[] rowIds, List<Integer> moreColumns) {
        return requireNonNull(scan).fetch(rowIds, moreColumns);
    }

    String describe() {
        List<Field> fields = table.schema().fields();
        List<String> names = Field.names(fields);
        StringBuilder text = new StringBuilder(table.name());
        List<String> read =
                columns.stream().filter(column -> column >= 0).map(names::get).toList();
        if (!read.isEmpty()) {
            text.append(" (").append(String.join(", ", read)).append(')');
        }
        if (!filters.isEmpty()) {
            text.append(" where ").append(ExprText.format(Exprs.and(filters), names));
        }
        for (RuntimeFilter filter : runtimeFilters) {
            text.append(filter instanceof RuntimeFilter.JoinKeys ? "; join filter on " : "; top-N cut-off on ")
                    .append(ExprText.format(filter.key(), names));
        }
        return text.toString();
    }
}
