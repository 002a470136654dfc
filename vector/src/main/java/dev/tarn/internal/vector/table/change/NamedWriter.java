package dev.tarn.internal.vector.table.change;

import java.util.Map;

/** The sole right to move one writer's position on a table. For one thread at a time; its methods block. */
public interface NamedWriter extends AutoCloseable {

    String name();

    /** Reads the position of the last checkpoint that took effect, whether or not anyone was told. */
    Position position();

    /** Begins a checkpoint, and returns the properties that its snapshot must have. */
    Map<String, String> begin(Position next);

    /** Ends a checkpoint whose rows are committed, or that had none. */
    void complete(Position reached);

    @Override
    void close();
}
