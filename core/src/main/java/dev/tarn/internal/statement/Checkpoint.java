package dev.tarn.internal.statement;

import java.util.Map;
import java.util.function.Consumer;

/** How a write's commit is tied to the progress of whoever asked for it, so that the two take effect together. */
@FunctionalInterface
public interface Checkpoint {

    /** For a statement that keeps no progress. */
    Checkpoint NONE = stamping(Map.of());

    /** Calls {@code commit} once, with the properties for its snapshot. The write has got so many rows. */
    void around(long rows, Consumer<Map<String, String>> commit);

    static Checkpoint stamping(Map<String, String> properties) {
        return (rows, commit) -> commit.accept(properties);
    }
}
