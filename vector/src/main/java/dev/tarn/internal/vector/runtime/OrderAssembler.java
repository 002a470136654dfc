package dev.tarn.internal.vector.runtime;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.operator.RowWindow;
import dev.tarn.internal.vector.operator.sort.CutOff;
import dev.tarn.internal.vector.operator.sort.SortSink;
import dev.tarn.internal.vector.operator.sort.TopNSink;
import dev.tarn.internal.vector.operator.spill.Spill;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.runtime.pipeline.Source;
import dev.tarn.internal.vector.runtime.profile.Meter;
import dev.tarn.internal.vector.table.Shortcut;
import java.util.function.UnaryOperator;

/** Makes the flows of sorts and limits, and of the top-N that the two become together. */
final class OrderAssembler {

    private final Assembly assembly;
    private final Assembler inputs;

    OrderAssembler(Assembly assembly, Assembler inputs) {
        this.assembly = assembly;
        this.inputs = inputs;
    }

    Output sort(Plan.Sort plan, Pushdown pushdown) {
        return sort(plan, pushdown, 0);
    }

    private Output sort(Plan.Sort plan, Pushdown pushdown, long offset) {
        Output input = inputs.assemble(plan.input(), pushdown.joinFiltersOnly());
        Arena memory = assembly.arena().newChild();
        Spill spill = assembly.newSpill();
        SortSink sink = new SortSink(Field.types(plan.fields()), plan.keys(), spill, memory);
        return assembly.breakAt(
                input,
                sink,
                () -> new Source.Readers(1, offset == 0 ? sink::sorted : arena -> sink.sortedFrom(offset, arena)),
                input.above("Sort", () -> Descriptions.of(plan) + spill.describe()),
                memory);
    }

    /** Nothing from above goes below a limit, where it would change which rows are the first. */
    Output limit(Plan.Limit plan) {
        long offset = rowCount(plan.offset(), "OFFSET", 0);
        long count = rowCount(plan.count(), "LIMIT", Long.MAX_VALUE);
        long end = offset + Math.min(count, Long.MAX_VALUE - offset);
        boolean searches = plan.input() instanceof Plan.Sort
                && end > TopNSink.MAX_ROWS
                && assembly.query().uses(Shortcut.OFFSET_SEARCH);
        RowWindow window = searches ? new RowWindow(0, end - offset) : new RowWindow(offset, end);
        UnaryOperator<Output> limited = input -> input.through(
                "Limit",
                () -> (count == Long.MAX_VALUE ? "all" : count) + (offset == 0 ? "" : " offset " + offset),
                arena -> window.newOperator());
        if (searches) {
            return limited.apply(sort((Plan.Sort) plan.input(), Pushdown.NONE, offset));
        }
        if (!(plan.input() instanceof Plan.Sort sort) || end > TopNSink.MAX_ROWS) {
            return limited.apply(inputs.assemble(plan.input(), Pushdown.NONE));
        }
        return limited.apply(topN(sort, (int) Math.max(1, end)));
    }

    private Output topN(Plan.Sort plan, int count) {
        SortKey first = plan.keys().get(0);
        Expr.ColumnRef key = plan.column(first.column());
        Pushdown pushdown = Pushdown.NONE;
        CutOff cutOff = new CutOff(first);
        if (assembly.query().uses(Shortcut.TOP_N_CUTOFF) && !key.type().isNested()) {
            pushdown = pushdown.with(new RuntimeFilter.TopN(key, cutOff, first.descending()));
        }
        Output input = inputs.assemble(plan.input(), pushdown);
        Arena memory = assembly.arena().newChild();
        SortSink sink =
                new TopNSink(Field.types(plan.fields()), plan.keys(), count, cutOff, assembly.newSpill(), memory);
        Meter meter = input.above("Top-N", () -> count + " by " + Descriptions.of(plan));
        return assembly.breakAt(input, sink, () -> new Source.Readers(1, sink::sorted), meter, memory);
    }

    private long rowCount(Expr expr, String clause, long ifNull) {
        long value = assembly.evaluate(expr) instanceof Long given ? given : ifNull;
        if (value < 0) {
            throw new TarnException(ErrorKind.INVALID_STATEMENT, clause + " cannot be negative, but is " + value);
        }
        return value;
    }
}
