package dev.tarn.internal.vector.table;

import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.memory.Arena;
import java.util.List;
import java.util.function.Function;

/** A scan's data as parts that never change, so that what was computed from one holds for as long as the table has it. Thread-safe. */
public interface Parts {
    int count();

    /** Returns a value that equals another part's only if, under one {@link Table.Version#definition}, they have the same rows. */
    Object version(int part);

    /** Returns in how many tasks a part is read. Each task gives some of its rows. */
    int taskCount(int part);

    /** Returns what makes the readers that share some parts. They close with their arena. */
    Function<Arena, Reader> readersOf(List<Integer> parts);

    /** Reads one task after another. It is done at the end of each. */
    interface Reader extends BatchReader {
        /** Begins a task and returns its part, or -1 if none is left. */
        int nextTask();
    }
}
