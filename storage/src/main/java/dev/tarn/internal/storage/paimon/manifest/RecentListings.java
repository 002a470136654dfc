package dev.tarn.internal.storage.paimon.manifest;

import dev.tarn.internal.storage.paimon.deletion.DeletionRange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The listings that the cache holds of one table: the newest that was asked for, and older ones that were asked for after it, as by a
 * pager or time travel. They share their manifests. Immutable, but for when each was last used.
 */
final class RecentListings {
    static final RecentListings NONE = new RecentListings(List.of());

    private static final int MOST = 16;
    private static final long IDLE_NANOS = TimeUnit.MINUTES.toNanos(10);
    private static final int DELETION_BYTES = 400;

    private final List<Slot> slots;
    private final Map<String, Manifest> read = new HashMap<>();
    private final long weight;

    /** @param revisited whether a later snapshot had been listed before it */
    private record Slot(Listing listing, long snapshot, boolean revisited, AtomicLong used) {}

    private RecentListings(List<Slot> slots) {
        this.slots = slots;
        Map<String, Long> shared = new HashMap<>();
        long own = 0;
        for (Slot slot : slots) {
            Listing listing = slot.listing();
            own += listing.ownWeight();
            shared.put(
                    String.valueOf(listing.version().indexManifest()),
                    (long) DELETION_BYTES * listing.deletions().size());
            for (Manifest manifest : listing.manifests()) {
                shared.merge(manifest.name(), manifest.weight(), Math::max);
                if (manifest.isRead()) {
                    read.put(manifest.name(), manifest);
                }
            }
        }
        this.weight = own + shared.values().stream().mapToLong(Long::longValue).sum();
    }

    @Nullable
    Listing find(Listing.Version version) {
        for (Slot slot : slots) {
            if (slot.listing().version().equals(version)) {
                slot.used().set(System.nanoTime());
                return slot.listing();
            }
        }
        return null;
    }

    /** Returns by name the manifests that have been read. */
    Map<String, Manifest> read() {
        return read;
    }

    Optional<Map<Listing.FileName, DeletionRange>> deletionsIn(String indexManifest) {
        return slots.stream()
                .map(Slot::listing)
                .filter(listing -> indexManifest.equals(listing.version().indexManifest()))
                .map(Listing::deletions)
                .findAny();
    }

    /** Takes in a listing, in place of those that it supersedes. The others stay while they are used and fit. */
    RecentListings with(Listing listing, long snapshot, long mostBytes) {
        long now = System.nanoTime();
        List<Slot> kept = new ArrayList<>();
        boolean revisited = slots.stream().anyMatch(slot -> slot.snapshot() > snapshot);
        kept.add(new Slot(listing, snapshot, revisited, new AtomicLong(now)));
        slots.stream()
                .filter(slot -> !slot.listing().version().equals(listing.version()))
                .filter(slot -> slot.revisited() || slot.snapshot() > snapshot)
                .map(slot -> Map.entry(now - slot.used().get(), slot))
                .filter(idle -> idle.getKey() < IDLE_NANOS)
                .sorted(Map.Entry.comparingByKey())
                .limit(MOST - 1)
                .forEach(idle -> kept.add(idle.getValue()));
        RecentListings next = new RecentListings(List.copyOf(kept));
        while (next.weight > mostBytes && next.slots.size() > 1) {
            next = new RecentListings(next.slots.subList(0, next.slots.size() - 1));
        }
        return next;
    }

    long weight() {
        return weight;
    }
}
