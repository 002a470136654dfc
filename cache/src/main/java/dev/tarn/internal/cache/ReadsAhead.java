package dev.tarn.internal.cache;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The reads whose blocks others may take. A full memory tier turns away a block that nobody has asked for yet. Thread-safe. */
final class ReadsAhead {
    private final Map<Object, List<PinnedRead>> bySource = new ConcurrentHashMap<>();

    /** Lists a read until it is closed. */
    void add(Object source, PinnedRead read) {
        bySource.merge(
                source,
                List.of(read),
                (before, one) -> Stream.concat(before.stream(), one.stream()).toList());
        read.onClose(() -> bySource.computeIfPresent(source, (key, before) -> {
            List<PinnedRead> rest =
                    before.stream().filter(other -> !other.equals(read)).toList();
            return rest.isEmpty() ? null : rest;
        }));
    }

    /** Returns the block pinned for the caller, or null. */
    @Nullable
    Block pin(BlockKey key) {
        for (PinnedRead read : bySource.getOrDefault(key.source(), List.of())) {
            Block block = read.pinIfArrived(key.index());
            if (block != null) {
                return block;
            }
        }
        return null;
    }
}
