package dev.tarn.internal.vector.function.aggregate.collect;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * Keeps every value, for the aggregates that need them all. The values of all groups share one vector, and each group
 * is a chain through it. A second argument, such as a separator, is kept once per group.
 */
public final class CollectingAggregate extends FlatAccumulator {
    private static final int COUNT = 0;
    private static final int FIRST = 1;
    private static final int LAST = 2;
    private static final int OPTION = 3;
    private static final int WORDS = 4;

    private final GroupRows rows;
    private final Vector values;
    private final @Nullable Vector options;
    private final Buffer next;
    private final boolean keepsNulls;
    private final Finisher finisher;

    /** Makes the result of a group that has values. */
    @FunctionalInterface
    public interface Finisher {
        void finish(Group group, Vector into);
    }

    /**
     * The values of one group.
     *
     * @param rows where in {@code values} they lie, in the order they came
     */
    public record Group(Vector values, GroupRows rows, @Nullable Object option) {
        int count() {
            return rows.count();
        }

        /** Puts the rows in the order of their values. */
        void sort() {
            rows.sort((a, b) -> values.compare(a, values, b));
        }
    }

    public CollectingAggregate(Signature signature, boolean keepsNulls, Finisher finisher, Arena arena) {
        super(WORDS, arena);
        this.rows = new GroupRows(arena);
        this.values = Vector.create(signature.parameters().get(0), arena);
        this.options = signature.parameters().size() > 1
                ? Vector.create(signature.parameters().get(1), arena)
                : null;
        this.next = arena.newBuffer();
        this.keepsNulls = keepsNulls;
        this.finisher = finisher;
    }

    @Override
    protected boolean mayDropRows(Batch arguments) {
        return !keepsNulls && super.mayDropRows(arguments);
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        int start = values.size();
        values.append(arguments.column(0), arguments.rows());
        for (int row = 0; row < arguments.rows(); row++) {
            if (options != null) {
                keepOption(
                        groups[row],
                        arguments.column(1).values(),
                        arguments.column(1).id(row));
            }
            link(groups[row], start + row);
        }
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        CollectingAggregate source = (CollectingAggregate) other;
        if (source.options != null && source.word(from, COUNT) > 0) {
            keepOption(into, source.options, source.word(from, OPTION));
        }
        GroupRows theirs = rows.load(source.word(from, FIRST), source.word(from, COUNT), source.next);
        for (int place = 0; place < theirs.count(); place++) {
            values.append(source.values, theirs.get(place));
            link(into, values.size() - 1);
        }
    }

    @Override
    protected void finishGroup(int group, Vector into) {
        int count = word(group, COUNT);
        if (count == 0) {
            into.appendNull();
            return;
        }
        Object option = options == null ? null : options.getValue(word(group, OPTION));
        finisher.finish(new Group(values, rows.load(word(group, FIRST), count, next), option), into);
    }

    private void keepOption(int group, Vector from, int index) {
        Vector kept = requireNonNull(options);
        if (word(group, COUNT) == 0) {
            state.setLong(group * WORDS + OPTION, kept.size());
            kept.append(from, index);
        } else if (kept.compare(word(group, OPTION), from, index) != 0) {
            throw optionVaries();
        }
    }

    private void link(int group, int index) {
        next.ensure((index + 1L) * Integer.BYTES);
        int count = word(group, COUNT);
        if (count == 0) {
            state.setLong(group * WORDS + FIRST, index);
        } else {
            next.setInt(word(group, LAST), index);
        }
        state.setLong(group * WORDS + LAST, index);
        state.setLong(group * WORDS + COUNT, count + 1L);
    }

    private int word(int group, int word) {
        return (int) state.getLong(group * WORDS + word);
    }
}
