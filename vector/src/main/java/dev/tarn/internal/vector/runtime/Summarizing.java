package dev.tarn.internal.vector.runtime;

import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Lets a table answer from its metadata. An aggregation of {@code count(*)}, {@code min} and {@code max} that filters
 * and groups by partition values alone reads {@link Plan.Summaries}, and sums their weights in place of counting.
 */
final class Summarizing {

    private final Plan.Aggregate aggregate;
    private final Plan.TableScan scan;
    private final Table table;

    /** The aggregation's input, in terms of the scan's output. */
    private final List<Expr> inputs;

    private Summarizing(Assembly assembly, Plan.Aggregate aggregate, Plan.TableScan scan) {

        this.aggregate = aggregate;
        this.scan = scan;
        this.table = assembly.query().tables().get(scan.table());
        this.inputs = aggregate.input() instanceof Plan.Project project
                ? project.expressions()
                : IntStream.range(0, scan.fields().size())
                        .<Expr>mapToObj(scan::column)
                        .toList();
    }

    static Optional<Plan> of(Plan.Aggregate plan, Assembly assembly) {
        Plan below = plan.input() instanceof Plan.Project project ? project.input() : plan.input();
        return below instanceof Plan.TableScan scan && assembly.query().uses(Shortcut.FILE_SUMMARIES)
                ? Optional.of(new Summarizing(assembly, plan, scan))
                        .filter(Summarizing::applies)
                        .map(Summarizing::rewrite)
                : Optional.empty();
    }

    private boolean applies() {
        return table.supportsWeight()
                && aggregate.calls().stream().allMatch(this::needsNoRows)
                && aggregate.keys().stream().allMatch(key -> followsPartition(inputs.get(key), scan.columns()::get))
                && scan.filters().stream().allMatch(filter -> followsPartition(filter, column -> column));
    }

    private boolean needsNoRows(AggregateCall call) {
        if (call.filter().isPresent() || !call.order().isEmpty()) {
            return false;
        }
        if (call.function().equals("min") || call.function().equals("max")) {
            Expr argument = inputs.get(call.arguments().get(0));
            return argument instanceof Expr.ColumnRef || followsPartition(argument, scan.columns()::get);
        }
        return call.function().equals("count") && call.arguments().isEmpty();
    }

    private boolean followsPartition(Expr expr, IntUnaryOperator tableColumn) {
        return Exprs.columns(expr).stream().map(tableColumn).allMatch(table.schema()::isPartitionKey)
                && Evaluators.isRepeatable(expr);
    }

    private Plan rewrite() {
        Plan summaries = new Plan.Summaries(scan);
        Field weight = summaries.fields().get(scan.columns().size());
        List<Integer> used = new ArrayList<>(aggregate.keys());
        aggregate.calls().forEach(call -> used.addAll(call.arguments()));
        List<Field> fields =
                with(used.stream().map(aggregate.input().fields()::get).toList(), weight);
        List<Expr> expressions = with(
                used.stream().map(inputs::get).toList(),
                new Expr.ColumnRef(scan.columns().size(), weight.type()));
        List<AggregateCall> calls = new ArrayList<>();
        for (AggregateCall call : aggregate.calls()) {
            calls.add(
                    call.arguments().isEmpty()
                            ? SecondStep.call("sum", List.of(used.size()), fields)
                            : SecondStep.call(
                                    call.function(),
                                    List.of(used.indexOf(call.arguments().get(0))),
                                    fields));
        }
        return SecondStep.of(aggregate, new Plan.Project(summaries, expressions, fields), calls);
    }

    /** Returns the scan that asks a table for summaries. */
    static Plan.TableScan weighted(Plan.Summaries summaries) {
        Plan.TableScan scan = summaries.scan();
        return new Plan.TableScan(
                scan.table(), with(scan.columns(), ScanRequest.WEIGHT), scan.filters(), summaries.fields());
    }

    private static <T> List<T> with(List<T> items, T last) {
        return Stream.concat(items.stream(), Stream.of(last)).toList();
    }
}
