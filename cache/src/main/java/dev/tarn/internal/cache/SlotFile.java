package dev.tarn.internal.cache;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The disk tier's file, open for one thread: the headers of all slots, and then their blocks. As in a CPU's cache, an
 * extent can lie only in the slots of two sets that follow from its name, so there is no index to load or to keep in step.
 * What was never written, or has been cut off, reads as zeros.
 */
final class SlotFile implements AutoCloseable {
    private static final int MOST_WAYS = 16;
    private static final int PAGE_SIZE = 4096;

    /** The blocks are tables' data, which their store may guard with keys. */
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rw-------");

    private final FileChannel channel;
    private final Shape shape;

    /** How many sets there are, and how many slots each has. */
    record Shape(long sets, int ways) {
        /** Returns the largest shape whose file stays within some bytes. */
        static Shape within(long bytes) {
            long slots = Math.max(0, bytes - PAGE_SIZE) / (Extent.BYTES + Extent.HEADER_BYTES);
            int ways = (int) Math.min(MOST_WAYS, slots);
            return new Shape(ways == 0 ? 0 : slots / ways, ways);
        }

        private long blocksStart() {
            return (sets * ways * Extent.HEADER_BYTES + PAGE_SIZE - 1) / PAGE_SIZE * PAGE_SIZE;
        }
    }

    record Slot(long number, Extent extent) {}

    SlotFile(Path path, Shape shape) throws IOException {
        this.channel = isPosix(path)
                ? FileChannel.open(path, Set.of(READ, WRITE, CREATE), PosixFilePermissions.asFileAttribute(OWNER_ONLY))
                : FileChannel.open(path, READ, WRITE, CREATE);
        this.shape = shape;
    }

    /** Closes a file that is already there to other accounts. What a link leads to is not ours to change. */
    static void makePrivate(Path path) throws IOException {
        if (isPosix(path) && Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
            Files.setPosixFilePermissions(path, OWNER_ONLY);
        }
    }

    private static boolean isPosix(Path path) {
        return path.getFileSystem().supportedFileAttributeViews().contains("posix");
    }

    /** Returns the slots that may hold an extent, the emptier set's first. */
    List<Slot> slotsFor(Fingerprint source, long extent) throws IOException {
        List<Slot> first = set(setOf(source.high(), extent));
        List<Slot> second = set(setOf(source.low(), extent));
        return (empties(first) >= empties(second) ? Stream.of(first, second) : Stream.of(second, first))
                .flatMap(List::stream)
                .toList();
    }

    /** Written out, because every process and version must agree on it. */
    private long setOf(long seed, long extent) {
        long mixed = (seed + extent) * 0x9E3779B97F4A7C15L;
        mixed = (mixed ^ (mixed >>> 32)) * 0x9E3779B97F4A7C15L;
        return (mixed >>> 24) % shape.sets();
    }

    private static long empties(List<Slot> set) {
        return set.stream().filter(slot -> slot.extent().isEmpty()).count();
    }

    List<Slot> set(long set) throws IOException {
        long first = set * shape.ways();
        ByteBuffer headers = ByteBuffer.wrap(read(first * Extent.HEADER_BYTES, shape.ways() * Extent.HEADER_BYTES));
        List<Slot> slots = new ArrayList<>(shape.ways());
        for (int way = 0; way < shape.ways(); way++) {
            slots.add(new Slot(first + way, Extent.parse(headers)));
        }
        return slots;
    }

    void writeHeader(Slot slot) throws IOException {
        write(slot.number() * Extent.HEADER_BYTES, slot.extent().encode());
    }

    byte[] readBlock(Slot slot, int block, int length) throws IOException {
        return read(positionOf(slot, block), length);
    }

    void writeBlocks(Slot slot, int firstBlock, ByteBuffer bytes) throws IOException {
        write(positionOf(slot, firstBlock), bytes);
    }

    void truncate() throws IOException {
        channel.truncate(0).force(true);
    }

    private long positionOf(Slot slot, int block) {
        return shape.blocksStart() + slot.number() * Extent.BYTES + (long) block * BlockCache.BLOCK_SIZE;
    }

    private byte[] read(long position, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        for (int count = 0; count >= 0 && bytes.hasRemaining(); ) {
            count = channel.read(bytes, position + bytes.position());
        }
        return bytes.array();
    }

    private void write(long position, ByteBuffer bytes) throws IOException {
        for (ByteBuffer rest = bytes.slice(); rest.hasRemaining(); ) {
            channel.write(rest, position + rest.position());
        }
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
