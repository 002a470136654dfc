package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.aggregate.state.AbstractAccumulator;

/**
 * An argument, such as a separator, that must be the same in all rows of a group. It is nearly always a constant, and then costs
 * nothing for each row or group.
 */
final class GroupOptions {
    /* A group's spare word numbers its option from 1. If that is 0 and the group has values, its option is the first. */

    private final Buffer state;
    private final GroupBytes contents;
    private final Vector options;

    GroupOptions(Type type, Buffer state, GroupBytes contents, Arena arena) {
        this.state = state;
        this.contents = contents;
        this.options = Vector.create(type, arena);
    }

    /** Returns the options, among which {@link #indexOf} finds a group's. */
    Vector values() {
        return options;
    }

    int indexOf(int group) {
        return Math.max(0, noted(group) - 1);
    }

    /** Takes the options of some rows, before their values are added. */
    void add(Column given, int rows, int[] groups) {
        if (rows > 0 && !(given.isConstant() && isTheOnlyOne(given.values(), 0))) {
            for (int row = 0; row < rows; row++) {
                keep(groups[row], given.values(), given.id(row));
            }
        }
    }

    /** Takes the option of a group of another accumulator, before its values are added. */
    void merge(GroupOptions source, int from, int into) {
        if (source.contents.isStarted(from)) {
            keep(into, source.options, source.indexOf(from));
        }
    }

    private boolean isTheOnlyOne(Vector given, int index) {
        if (options.size() == 0) {
            options.append(given, index);
        }
        return options.size() == 1 && options.compare(0, given, index) == 0;
    }

    private void keep(int group, Vector given, int index) {
        if (noted(group) == 0 && !contents.isStarted(group)) {
            if (options.size() == 0 || options.compare(options.size() - 1, given, index) != 0) {
                options.append(given, index);
            }
            state.setLong(group * GroupBytes.WORDS + GroupBytes.SPARE, options.size());
        } else if (options.compare(indexOf(group), given, index) != 0) {
            throw AbstractAccumulator.optionVaries();
        }
    }

    private int noted(int group) {
        return (int) state.getLong(group * GroupBytes.WORDS + GroupBytes.SPARE);
    }
}
