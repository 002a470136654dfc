package dev.tarn.internal.vector.table.change;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * How far a writer has got.
 *
 * @param checkpoint how many checkpoints it has made, in all its runs
 * @param offsets for each source, the next offset to read
 */
public record Position(long checkpoint, Map<String, Long> offsets) {
    public static final Position START = new Position(0, Map.of());

    public Position {
        offsets = Collections.unmodifiableMap(new TreeMap<>(offsets));
    }

    public Position next(Map<String, Long> reached) {
        return new Position(checkpoint + 1, reached);
    }
}
