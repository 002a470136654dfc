package dev.tarn.internal.vector.function.aggregate.event;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.function.events.StepMarks;
import dev.tarn.internal.vector.function.events.Timeline;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A funnel or a pattern: a number that follows from when each condition was met. Rows that meet none are not kept. */
final class ConditionAggregate extends TimeOrderedAggregate {
    private final int time;
    private final int firstCondition;
    private final Function<List<@Nullable Object>, ToLongFunction<Timeline>> compiler;
    private final StepMarks marks = new StepMarks();
    private ToLongFunction<Timeline> measure = noEvents -> 0;

    /**
     * @param time the argument that holds it; all others before {@code firstCondition} are options
     * @param compiler from the options to the result for a group
     */
    ConditionAggregate(
            int time,
            int firstCondition,
            Function<List<@Nullable Object>, ToLongFunction<Timeline>> compiler,
            Arena arena) {
        super(
                IntStream.range(0, firstCondition)
                        .filter(place -> place != time)
                        .boxed()
                        .toList(),
                arena);
        this.time = time;
        this.firstCondition = firstCondition;
        this.compiler = compiler;
    }

    @Override
    void configure(List<@Nullable Object> values) {
        measure = compiler.apply(values);
    }

    @Override
    void addEvents(Batch arguments, int[] groups) {
        List<Column> columns = arguments.columns();
        long[] met = marks.of(columns.subList(firstCondition, columns.size()), arguments.rows());
        LongVector times = columns.get(time).longs();
        int[] ids = columns.get(time).ids();
        for (int row = 0; row < arguments.rows(); row++) {
            if (met[row] != 0 && !times.isNull(ids[row])) {
                append(groups[row], times.get(ids[row]), met[row]);
            }
        }
    }

    @Override
    protected void finishGroup(int group, Vector into) {
        ((LongVector) into).append(measure.applyAsLong(sorted(group, Timeline.TieOrder.BY_STEPS)));
    }
}
