package dev.tarn.internal.cache;

import dev.tarn.internal.cache.SlotFile.Slot;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Blocks on local disk, in one sparse file that cannot outgrow the limit. Thread-safe; its methods block.
 *
 * <p>All its state is in the file, and nothing there is trusted: a block counts only if its checksum holds. So the tier
 * survives restarts, processes share it without locks, and a crash, a race or a failing disk only makes blocks absent.
 */
final class DiskTier {
    private static final String PREFIX = "tarn-blocks-";
    private static final int VERSION = 1;
    /** A scan may displace what no lookup has used for so long, since its file may be gone. */
    private static final long KEPT_MILLIS = Duration.ofDays(1).toMillis();
    /** A header is rewritten no more often than this just to say that it was used. */
    private static final long TOUCH_MILLIS = Duration.ofMinutes(1).toMillis();

    private final Path directory;
    private final long limit;
    private final SlotFile.Shape shape;
    private final Path path;
    private final LongAdder hits = new LongAdder();
    private final LongAdder misses = new LongAdder();
    private final LongAdder errors = new LongAdder();

    DiskTier(Path directory, long limit) {
        this.directory = directory;
        this.limit = limit;
        this.shape = SlotFile.Shape.within(limit);
        this.path = directory.resolve("%sv%d-%dx%d".formatted(PREFIX, VERSION, shape.sets(), shape.ways()));
        try {
            takeOverDirectory();
        } catch (IOException e) {
            errors.increment();
        }
    }

    /** Files that were made under another limit or version would take up room beyond ours. */
    private void takeOverDirectory() throws IOException {
        try (DirectoryStream<Path> files =
                Files.newDirectoryStream(Files.createDirectories(directory), PREFIX + "v*")) {
            for (Path file : files) {
                if (file.equals(path)) {
                    SlotFile.makePrivate(file);
                } else {
                    Files.deleteIfExists(file);
                }
            }
        } catch (DirectoryIteratorException e) {
            throw e.getCause();
        }
    }

    /** Cuts the file to nothing. Removing some sources would not do: a slot that is reused keeps bytes that no header names. */
    synchronized void clear() throws IOException {
        if (Files.isDirectory(directory)) {
            takeOverDirectory();
        }
        if (Files.isRegularFile(path)) {
            try (SlotFile file = new SlotFile(path, shape)) {
                file.truncate();
            }
        }
    }

    /** Returns those of some blocks, given by rising index, that are here and sound. */
    Map<Long, byte[]> read(ByteSource source, List<Long> indexes, boolean byLookup) {
        Map<Long, byte[]> found = new HashMap<>();
        Fingerprint name = Fingerprint.of(source);
        Map<Long, List<Long>> byExtent = indexes.stream()
                .collect(Collectors.groupingBy(index -> index / Extent.BLOCKS, TreeMap::new, Collectors.toList()));
        attempt(file -> {
            for (Map.Entry<Long, List<Long>> wanted : byExtent.entrySet()) {
                Slot slot = find(file.slotsFor(name, wanted.getKey()), name, wanted.getKey());
                if (slot != null) {
                    readSound(file, slot, source.size(), wanted.getValue(), found);
                    touch(file, slot, byLookup);
                }
            }
        });
        hits.add(found.size());
        misses.add(indexes.size() - found.size());
        return found;
    }

    private void readSound(SlotFile file, Slot slot, long size, List<Long> indexes, Map<Long, byte[]> found)
            throws IOException {
        for (long index : indexes) {
            int block = (int) (index % Extent.BLOCKS);
            int expected = slot.extent().checksums()[block];
            if (expected != 0) {
                int length = (int) Math.min(BlockCache.BLOCK_SIZE, size - index * BlockCache.BLOCK_SIZE);
                byte[] bytes = file.readBlock(slot, block, length);
                if (slot.extent().checksumOf(block, ByteBuffer.wrap(bytes)) == expected) {
                    found.put(index, bytes);
                } else {
                    errors.increment();
                }
            }
        }
    }

    private void touch(SlotFile file, Slot slot, boolean byLookup) throws IOException {
        Extent seen = slot.extent();
        // A scan does not prolong what lookups have kept.
        if (seen.kept() ? byLookup && ageOf(seen) > TOUCH_MILLIS : byLookup || ageOf(seen) > TOUCH_MILLIS) {
            synchronized (this) {
                Slot current = find(file.slotsFor(seen.source(), seen.number()), seen.source(), seen.number());
                if (current != null) {
                    file.writeHeader(new Slot(
                            current.number(), current.extent().usedAgain(System.currentTimeMillis(), byLookup)));
                }
            }
        }
    }

    /** Stores adjacent whole blocks, as far as they earn their room. */
    void write(ByteSource source, long firstIndex, ByteBuffer blocks, boolean byLookup) {
        Fingerprint name = Fingerprint.of(source);
        attempt(file -> {
            long index = firstIndex;
            for (int at = 0; at < blocks.limit(); ) {
                int room = Extent.BLOCKS - (int) (index % Extent.BLOCKS);
                int length = Math.min(room * BlockCache.BLOCK_SIZE, blocks.limit() - at);
                writeWithinExtent(file, name, index, blocks.slice(at, length), byLookup);
                index += room;
                at += length;
            }
        });
    }

    private synchronized void writeWithinExtent(
            SlotFile file, Fingerprint name, long index, ByteBuffer blocks, boolean byLookup) throws IOException {
        long number = index / Extent.BLOCKS;
        long now = System.currentTimeMillis();
        List<Slot> slots = file.slotsFor(name, number);
        Slot own = find(slots, name, number);
        Slot place = own == null ? victim(slots) : own;
        if (own == null && !byLookup && isKept(place.extent())) {
            return;
        }
        Extent extent = own == null
                ? new Extent(name, number, now, byLookup, new int[Extent.BLOCKS])
                : own.extent().usedAgain(now, byLookup);
        int first = (int) (index % Extent.BLOCKS);
        for (int at = 0, block = first; at < blocks.limit(); at += BlockCache.BLOCK_SIZE, block++) {
            extent.checksums()[block] =
                    extent.checksumOf(block, blocks.slice(at, Math.min(BlockCache.BLOCK_SIZE, blocks.limit() - at)));
        }
        file.writeBlocks(place, first, blocks);
        file.writeHeader(new Slot(place.number(), extent));
    }

    private static @Nullable Slot find(List<Slot> slots, Fingerprint name, long number) {
        return slots.stream()
                .filter(slot -> slot.extent().is(name, number))
                .findFirst()
                .orElse(null);
    }

    private static Slot victim(List<Slot> slots) {
        return slots.stream()
                .filter(slot -> slot.extent().isEmpty())
                .findFirst()
                .orElseGet(() -> Collections.min(
                        slots,
                        Comparator.comparing((Slot slot) -> isKept(slot.extent()))
                                .thenComparingLong(slot -> -ageOf(slot.extent()))));
    }

    private static boolean isKept(Extent extent) {
        return extent.kept() && ageOf(extent) < KEPT_MILLIS;
    }

    /** A damaged time may lie far ahead, and must not hold its slot for ever. */
    private static long ageOf(Extent extent) {
        return Math.abs(System.currentTimeMillis() - extent.usedAt());
    }

    /** Returns how many blocks of each source are here, by reading all headers. */
    Map<Fingerprint, Long> blocksBySource() {
        Map<Fingerprint, Long> blocks = new HashMap<>();
        attempt(file -> {
            for (long set = 0; set < shape.sets(); set++) {
                file.set(set).stream()
                        .map(Slot::extent)
                        .filter(extent -> !extent.isEmpty())
                        .forEach(extent -> blocks.merge(extent.source(), extent.blocksHeld(), Long::sum));
            }
        });
        return blocks;
    }

    CacheUsage usage() {
        return usage(
                blocksBySource().values().stream().mapToLong(Long::longValue).sum());
    }

    CacheUsage usage(long blocks) {
        return new CacheUsage(blocks, blocks * BlockCache.BLOCK_SIZE, limit, hits.sum(), misses.sum(), errors.sum());
    }

    private interface Access {
        void run(SlotFile file) throws IOException;
    }

    /** Opens the file anew each time, so that neither an interrupt nor someone clearing the directory has a lasting effect. */
    private void attempt(Access access) {
        if (shape.sets() == 0) {
            return;
        }
        try {
            if (!Files.isDirectory(directory)) {
                Files.createDirectories(directory);
            }
            try (SlotFile file = new SlotFile(path, shape)) {
                access.run(file);
            }
        } catch (IOException fullOrBroken) {
            errors.increment();
        }
    }
}
