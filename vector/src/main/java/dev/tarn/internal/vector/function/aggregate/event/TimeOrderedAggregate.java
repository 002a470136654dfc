package dev.tarn.internal.vector.function.aggregate.event;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import dev.tarn.internal.vector.function.events.Timeline;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate that looks at each group's events in order of time, however they arrived.
 *
 * <p>A group's events lie in a chain of small blocks, which costs a seventh of the cache misses of a chain of events. A
 * block is the end of its predecessor, a spare word, and seven pairs of a time and a mark. The group's one word is the number of
 * its events, above where the next goes.
 */
abstract class TimeOrderedAggregate extends FlatAccumulator {
    private static final int BLOCK_WORDS = 16;
    private static final int HEADER_WORDS = 2;
    private static final int EVENTS_PER_BLOCK = (BLOCK_WORDS - HEADER_WORDS) / 2;
    private static final long ONE_EVENT = 1L << Integer.SIZE;

    private final Arena arena;
    private final Buffer blocks;
    private final Timeline timeline = new Timeline();
    private final List<Integer> optionPlaces;
    private int usedWords;
    private List<@Nullable Object> options = List.of();

    /** @param optionPlaces the arguments that must be the same in all rows, such as a window */
    TimeOrderedAggregate(List<Integer> optionPlaces, Arena arena) {
        super(1, arena);
        this.optionPlaces = optionPlaces;
        this.arena = arena;
        this.blocks = arena.newBuffer();
        arena.own(timeline::free);
    }

    /** Takes the options' physical values, before the first event. */
    abstract void configure(List<@Nullable Object> values);

    /** Calls {@link #append} for the rows that count. */
    abstract void addEvents(Batch arguments, int[] groups);

    /** Makes the marks of another accumulator's events mean the same here. */
    void adopt(Timeline events, TimeOrderedAggregate from) {}

    @Override
    protected final boolean mayDropRows(Batch arguments) {
        return false;
    }

    @Override
    protected final void addPresent(Batch arguments, int[] groups) {
        Batch given = arguments.project(optionPlaces);
        int varying = given.columns().stream().allMatch(Column::isConstant) ? Math.min(1, given.rows()) : given.rows();
        for (int row = 0; row < varying; row++) {
            List<@Nullable Object> values = new ArrayList<>();
            for (Column option : given.columns()) {
                values.add(option.getValue(row));
            }
            keepOptions(values);
        }
        addEvents(arguments, groups);
    }

    private void keepOptions(List<@Nullable Object> values) {
        if (options.isEmpty()) {
            configure(values);
            options = values;
        } else if (!options.equals(values)) {
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "A window, mode, pattern or number of steps must be the same in all rows. Make it a constant.");
        }
    }

    final void append(int group, long time, long mark) {
        long word = state.getLong(group);
        int end = (int) word;
        if (end % BLOCK_WORDS == 0) {
            end = newBlock(end);
        }
        blocks.setLong(end, time);
        blocks.setLong(end + 1, mark);
        state.setLong(group, (word & -ONE_EVENT) + ONE_EVENT + end + 2);
    }

    private int newBlock(int previousEnd) {
        int block = usedWords;
        usedWords = Math.addExact(usedWords, BLOCK_WORDS);
        blocks.ensure((long) usedWords * Long.BYTES);
        blocks.setLong(block, previousEnd);

        return block + HEADER_WORDS;
    }

    /** Returns a group's events in order, valid until the next call. */
    final Timeline sorted(int group, Timeline.TieOrder ties) {
        load(this, group);
        timeline.sort(ties);
        return timeline;
    }

    private void load(TimeOrderedAggregate source, int group) {
        int end = (int) stateOf(source).getLong(group);
        int event = (int) (stateOf(source).getLong(group) / ONE_EVENT);
        if (event > timeline.capacity()) {
            int room = event + event / 4;
            arena.reserveHeap((long) (room - timeline.capacity()) * Timeline.BYTES_PER_EVENT);
            timeline.reset(room);
        }
        timeline.reset(event);
        while (end > 0) {
            Cancellation.checkAt(event / EVENTS_PER_BLOCK);
            int block = (end - 1) & -BLOCK_WORDS;
            for (; end > block + HEADER_WORDS; end -= 2) {
                timeline.set(--event, source.blocks.getLong(end - 2), source.blocks.getLong(end - 1));
            }
            end = (int) source.blocks.getLong(block);
        }
    }

    @Override
    protected final void mergeGroup(FlatAccumulator other, int from, int into) {
        TimeOrderedAggregate source = (TimeOrderedAggregate) other;
        if (!source.options.isEmpty()) {
            keepOptions(source.options);
        }
        load(source, from);
        adopt(timeline, source);
        for (int event = 0; event < timeline.size(); event++) {
            append(into, timeline.time(event), timeline.mark(event));
        }
    }
}
