package dev.tarn.internal.vector.operator.window;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.operator.sort.SortSink;
import dev.tarn.internal.vector.operator.spill.Scatter;
import dev.tarn.internal.vector.operator.spill.Spill;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.runtime.pipeline.Inline;
import dev.tarn.internal.vector.runtime.pipeline.Source;
import java.util.List;
import java.util.stream.Stream;

/** Sorts rows by partition and order, in several sorts that share no partition and so can be read in parallel. */
public final class WindowSink implements Sink {
    private final Plan.Window plan;
    private final Spill spill;
    private final List<SortSink> sorts;

    /** @param shared whether several threads will read the result */
    public WindowSink(Plan.Window plan, boolean shared, Spill spill, Arena arena) {
        this.plan = plan;
        this.spill = spill;
        List<SortKey> keys = Stream.concat(
                        plan.partitionKeys().stream().map(column -> new SortKey(column, false, false)),
                        plan.order().stream())
                .toList();
        List<Type> types = Field.types(plan.input().fields());
        this.sorts = Stream.generate(() -> new SortSink(types, keys, spill, arena))
                .limit(shared && !plan.partitionKeys().isEmpty() ? Spill.PARTITIONS : 1)
                .toList();
    }

    @Override
    public Intake newIntake() {
        List<Intake> intakes = sorts.stream().map(SortSink::newIntake).toList();
        if (intakes.size() == 1) {
            return intakes.get(0);
        }
        Scatter scatter = new Scatter(plan.partitionKeys(), spill);
        return new Intake() {
            @Override
            public void add(Batch batch) {
                scatter.partition(batch, (rows, sort) -> intakes.get(sort).add(rows));
            }

            @Override
            public boolean catchUp() {
                for (Intake intake : intakes) {
                    if (intake.catchUp()) {
                        return true;
                    }
                }
                return false;
            }

            @Override
            public void finish() {
                intakes.forEach(Intake::finish);
            }
        };
    }

    /** Returns the rows with their functions' values, once the sink has finished. */
    public Source.Readers rows() {
        return Source.Readers.ofParts(
                sorts.size(),
                (sort, memory) -> Inline.sequence(List.of(
                        () -> Inline.until(sorts.get(sort)::finishStep),
                        () -> new WindowReader(plan, sorts.get(sort).sorted(memory), memory))));
    }
}
