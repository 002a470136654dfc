package dev.tarn.internal.vector.operator.window;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.plan.Plan;
import java.util.List;

/** Collects sorted rows until some partitions are whole, and returns those with the values of the calls. */
final class WindowReader implements BatchReader {
    private final Plan.Window plan;
    private final BatchReader sorted;
    private final Arena arena;
    private final boolean streams;
    private final WindowBlock block;
    private final Places places = new Places();
    private List<WindowFunction> functions = List.of();
    private Arena functionMemory;
    /** The block's rows up to here are being returned. */
    private int ready;

    private int next;

    WindowReader(Plan.Window plan, BatchReader sorted, Arena arena) {
        this.plan = plan;
        this.sorted = sorted;
        this.arena = arena;
        this.streams = plan.calls().stream().allMatch(WindowFunction::streams);
        this.block = new WindowBlock(plan, arena);
        this.functionMemory = arena.newChild();
    }

    @Override
    public Poll poll() {
        if (next == ready) {
            return collect();
        }
        for (WindowFunction function : functions) {
            if (!function.prepareStep()) {
                return Poll.NOTHING_YET;
            }
        }
        places.advance(block, next, Math.min(Batch.MAX_ROWS, ready - next));
        next += places.count;
        Batch rows = block.rows().select(Column.range(places.first, places.count), places.count);
        return new Poll.Ready(rows.beside(
                functions.stream().map(function -> function.evaluate(places)).toList()));
    }

    private Poll collect() {
        if (ready > 0) {
            block.dropFirst(ready);
            functionMemory.close();
            functionMemory = arena.newChild();
        }
        next = 0;
        if (sorted.poll() instanceof Poll.Ready more) {
            block.append(more.batch());
            // The last row stays behind, to be compared with the next.
            ready = streams ? block.rows().size() - 1 : block.lastPartitionStart();
        } else {
            ready = block.rows().size();
            if (ready == 0) {
                return Poll.Done.DONE;
            }
        }
        if (ready > 0) {
            functions = plan.calls().stream()
                    .map(call -> WindowFunction.create(call, plan, block, ready, functionMemory))
                    .toList();
        }
        return Poll.NOTHING_YET;
    }
}
