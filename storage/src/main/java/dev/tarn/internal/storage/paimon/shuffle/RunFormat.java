package dev.tarn.internal.storage.paimon.shuffle;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.List;
import java.util.stream.Stream;

/**
 * What the rows of some runs are, and how they are ordered within a destination.
 *
 * @param types the last is that of the destination
 * @param keys rows that agree on these are never parted; the first rises
 * @param ties orders such rows
 */
public record RunFormat(List<Type> types, List<SortKey> keys, List<SortKey> ties) {
    List<SortKey> withinDestination() {
        return Stream.concat(keys.stream(), ties.stream()).toList();
    }

    List<SortKey> order() {
        return Stream.concat(Stream.of(new SortKey(types.size() - 1, false, true)), withinDestination().stream())
                .toList();
    }
}
