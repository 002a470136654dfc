package dev.tarn.internal.vector.data.memory;

import static java.util.Objects.checkFromIndexSize;
import static java.util.Objects.checkIndex;
import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.failure.Cancellation;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;
import org.jspecify.annotations.Nullable;

/**
 * A growable, little-endian Arrow buffer: the only way in which vectors and kernels touch memory by address.
 *
 * <p>Every access is checked against the capacity, which is zero after closing, so a mistake is an exception and never
 * a crash. The check has the form that the JIT lifts out of counted loops, so kernels pay for it once per batch.
 * Methods taking an {@code int index} count in elements; those taking a {@code long offset} count in bytes.
 */
public final class Buffer implements AutoCloseable {
    private static final long SMALLEST = 64;
    private static final long FILLED_PER_CHECK = 2 << 20;
    private static final long ONES = 0x0101_0101_0101_0101L;
    private static final int TWO_WORDS = 2 * Long.BYTES;
    /** Past this length, the JVM's own copy repays its call. */
    private static final int LONGEST_BY_WORDS = 160;

    private static final int STRIDE = 4 * Long.BYTES;
    /** Arrow rounds smaller requests up to a power of two. */
    private static final long ROUNDED_BELOW = 16 << 20;

    private final @Nullable Arena arena;
    private @Nullable ArrowBuf memory;
    /** Whether the memory has outgrown Arrow's allocator, and is ours to resize and free. */
    private boolean resizable;

    private long address;
    private long capacity;
    private int ints;
    private int longs;

    /** At how many offsets a long can begin. */
    private long longOffsets;

    Buffer(@Nullable Arena arena) {
        this.arena = arena;
    }

    /** Views memory that someone else owns, and keeps alive until the view is closed. A view cannot grow. */
    public static Buffer view(ArrowBuf memory, long offset, long length) {
        checkFromIndexSize(offset, length, memory.capacity());
        Buffer view = new Buffer(null);
        view.point(memory.memoryAddress() + offset, length);
        return view;
    }

    /** Views part of this buffer, for as long as it neither grows nor closes. */
    public Buffer slice(long offset, long length) {
        Buffer view = new Buffer(null);
        view.point(addressOf(offset, length), length);
        return view;
    }

    /** Gives up this buffer's own memory to show another's, for as long as that neither grows nor closes. */
    public void borrow(Buffer other) {
        free();
        point(other.address, other.capacity);
    }

    public long capacity() {
        return capacity;
    }

    /** Grows to at least {@code bytes}, keeping the contents. New bytes are undefined. */
    public void ensure(long bytes) {
        if (bytes > capacity) {
            grow(bytes);
        }
    }

    private void grow(long bytes) {
        Arena owner = requireNonNull(arena, "a view cannot grow");
        long size = bytes <= ROUNDED_BELOW
                ? Long.highestOneBit(Math.max(bytes, SMALLEST) - 1) << 1
                : Math.max(bytes, capacity + capacity / 4);
        owner.own(this);
        if (resizable) {
            owner.reserve(size - capacity);
            point(owner.budget().largeBlocks().resize(address, size), size);
            return;
        }
        owner.reserve(size);
        ArrowBuf grown =
                size > ROUNDED_BELOW && capacity > 0 ? null : owner.budget().allocate(size);
        long grownAddress = grown == null ? owner.budget().largeBlocks().allocate(size) : grown.memoryAddress();
        MemoryUtil.copyMemory(address, grownAddress, capacity);
        free();
        memory = grown;
        resizable = grown == null;
        point(grownAddress, size);
    }

    private void point(long newAddress, long bytes) {
        address = newAddress;
        capacity = bytes;
        ints = (int) Math.min(Integer.MAX_VALUE, bytes / Integer.BYTES);
        longs = (int) Math.min(Integer.MAX_VALUE, bytes / Long.BYTES);
        longOffsets = Math.max(0, bytes - Long.BYTES + 1);
    }

    public long getLong(int index) {
        return MemoryUtil.getLong(address + ((long) checkIndex(index, longs) << 3));
    }

    public void setLong(int index, long value) {
        MemoryUtil.putLong(address + ((long) checkIndex(index, longs) << 3), value);
    }

    public int getInt(int index) {
        return MemoryUtil.getInt(address + ((long) checkIndex(index, ints) << 2));
    }

    public void setInt(int index, int value) {
        MemoryUtil.putInt(address + ((long) checkIndex(index, ints) << 2), value);
    }

    public double getDouble(int index) {
        return Double.longBitsToDouble(getLong(index));
    }

    public void setDouble(int index, double value) {
        setLong(index, Double.doubleToRawLongBits(value));
    }

    public byte byteAt(long offset) {
        return MemoryUtil.getByte(address + checkIndex(offset, capacity));
    }

    public void putByteAt(long offset, byte value) {
        MemoryUtil.putByte(address + checkIndex(offset, capacity), value);
    }

    public int intAt(long offset) {
        return MemoryUtil.getInt(address + checkIndex(offset, capacity - Integer.BYTES + 1));
    }

    public long longAt(long offset) {
        return MemoryUtil.getLong(address + checkIndex(offset, longOffsets));
    }

    /** Returns fewer than eight bytes as the low end of a word. */
    public long bytesAt(long offset, int length) {
        return offset < longOffsets ? longAt(offset) & ((1L << (length << 3)) - 1) : lastBytesAt(offset, length);
    }

    private long lastBytesAt(long offset, int length) {
        long word = 0;
        for (int i = length - 1; i >= 0; i--) {
            word = word << Byte.SIZE | (byteAt(offset + i) & 0xFF);
        }
        return word;
    }

    public void putLongAt(long offset, long value) {
        MemoryUtil.putLong(address + checkIndex(offset, longOffsets), value);
    }

    public void read(long offset, byte[] into, int at, int length) {
        checkFromIndexSize(at, length, into.length);
        MemoryUtil.copyFromMemory(addressOf(offset, length), into, at, length);
    }

    public void write(long offset, byte[] from, int at, int length) {
        checkFromIndexSize(at, length, from.length);
        MemoryUtil.copyToMemory(from, at, addressOf(offset, length), length);
    }

    @PerValue
    public void write(long offset, Buffer from, long at, long length) {
        long source = from.addressOf(at, length);
        long target = addressOf(offset, length);
        if (length < Long.BYTES || length > 4 * Long.BYTES) {
            MemoryUtil.copyMemory(source, target, length);
            return;
        }
        // Four words, which may overlap, cost less than the call. All are read before any is written.
        long last = length - Long.BYTES;
        long second = Math.min(Long.BYTES, last);
        long third = Math.min(2 * Long.BYTES, last);
        long a = MemoryUtil.getLong(source);
        long b = MemoryUtil.getLong(source + second);
        long c = MemoryUtil.getLong(source + third);
        long d = MemoryUtil.getLong(source + last);
        MemoryUtil.putLong(target, a);
        MemoryUtil.putLong(target + second, b);
        MemoryUtil.putLong(target + third, c);
        MemoryUtil.putLong(target + last, d);
    }

    /** Copies a range, and may spoil the 16 bytes behind it, since a short one is copied in pairs of whole words. */
    @PerValue
    public void writeLast(long offset, Buffer from, long at, int length) {
        long spare = Math.min(capacity - offset, from.capacity - at) - length - TWO_WORDS;
        if ((offset | at | length | spare | (LONGEST_BY_WORDS - length)) < 0) {
            copy(offset, from, at, length);
            return;
        }
        long source = from.address + at;
        long target = address + offset;
        long end = source + length;
        do {
            long first = MemoryUtil.getLong(source);
            long second = MemoryUtil.getLong(source + Long.BYTES);
            MemoryUtil.putLong(target, first);
            MemoryUtil.putLong(target + Long.BYTES, second);
            source += TWO_WORDS;
            target += TWO_WORDS;
        } while (source < end);
    }

    private void copy(long offset, Buffer from, long at, long length) {
        MemoryUtil.copyMemory(from.addressOf(at, length), addressOf(offset, length), length);
    }

    /** Copies a range to the same kind of memory in Arrow's own wrapper. */
    public void read(long offset, ArrowBuf into, long at, long length) {
        view(into, at, length).write(0, this, offset, length);
    }

    /** Touching fresh memory is slow, so a long fill notices a cancellation. */
    public void fill(long offset, long length, byte value) {
        if (length > FILLED_PER_CHECK) {
            fillInSteps(addressOf(offset, length), length, value);
        } else {
            MemoryUtil.setMemory(addressOf(offset, length), length, value);
        }
    }

    private static void fillInSteps(long start, long length, byte value) {
        for (long done = 0; done < length; done += FILLED_PER_CHECK) {
            Cancellation.check();
            MemoryUtil.setMemory(start + done, Math.min(FILLED_PER_CHECK, length - done), value);
        }
    }

    /** Returns whether two ranges of one length have the same bytes. */
    @PerValue
    public boolean isEqual(long offset, Buffer other, long otherOffset, int length) {
        if (length < Long.BYTES) {
            return bytesAt(offset, length) == other.bytesAt(otherOffset, length);
        }
        long a = addressOf(offset, length);
        long b = other.addressOf(otherOffset, length);
        int last = length - Long.BYTES;
        if (length <= TWO_WORDS) {
            return ((MemoryUtil.getLong(a) ^ MemoryUtil.getLong(b))
                            | (MemoryUtil.getLong(a + last) ^ MemoryUtil.getLong(b + last)))
                    == 0;
        }
        for (int i = 0; i < last; i += Long.BYTES) {
            if (MemoryUtil.getLong(a + i) != MemoryUtil.getLong(b + i)) {
                return false;
            }
        }
        return MemoryUtil.getLong(a + last) == MemoryUtil.getLong(b + last);
    }

    /** Compares two ranges as unsigned bytes, a prefix first. */
    @PerValue
    public int compare(long offset, int length, Buffer other, long otherOffset, int otherLength) {
        long a = addressOf(offset, length);
        long b = other.addressOf(otherOffset, otherLength);
        int shared = Math.min(length, otherLength);
        int i = 0;
        for (; i <= shared - Long.BYTES; i += Long.BYTES) {
            long x = MemoryUtil.getLong(a + i);
            long y = MemoryUtil.getLong(b + i);
            if (x != y) {
                return Long.compareUnsigned(Long.reverseBytes(x), Long.reverseBytes(y));
            }
        }
        long x = bytesAt(offset + i, shared - i);
        long y = other.bytesAt(otherOffset + i, shared - i);
        return x == y ? length - otherLength : Long.compareUnsigned(Long.reverseBytes(x), Long.reverseBytes(y));
    }

    /**
     * Returns the first offset from {@code from} to {@code latest} at which one byte stands and, {@code gap} later, another; or -1.
     *
     * @param ignored the bits of a byte that may differ
     */
    public long findPair(long from, long latest, byte first, byte second, int gap, byte ignored) {
        if (from > latest) {
            return -1;
        }
        long start = addressOf(from, latest - from + gap + 1);
        long firsts = (first & 0xFF) * ONES;
        long seconds = (second & 0xFF) * ONES;
        long compared = ~((ignored & 0xFF) * ONES);
        long last = latest - from - STRIDE + 1;
        long at = 0;
        for (; at <= last; at += STRIDE) {
            long a = pairsAt(start + at, firsts, seconds, gap, compared);
            long b = pairsAt(start + at + Long.BYTES, firsts, seconds, gap, compared);
            long c = pairsAt(start + at + 2 * Long.BYTES, firsts, seconds, gap, compared);
            long d = pairsAt(start + at + 3 * Long.BYTES, firsts, seconds, gap, compared);
            if ((a | b | c | d) != 0) {
                return from + at + Long.numberOfTrailingZeros(bits(a) | bits(b) << 8 | bits(c) << 16 | bits(d) << 24);
            }
        }
        return findPairNearby(start + at, from + at, latest - from - at, firsts, seconds, gap, compared);
    }

    private static long findPairNearby(
            long start, long from, long last, long firsts, long seconds, int gap, long compared) {
        long at = 0;
        for (; at <= last - Long.BYTES + 1; at += Long.BYTES) {
            long pairs = pairsAt(start + at, firsts, seconds, gap, compared);
            if (pairs != 0) {
                return from + at + (Long.numberOfTrailingZeros(pairs) >>> 3);
            }
        }
        for (; at <= last; at++) {
            if ((byte) (((MemoryUtil.getByte(start + at) ^ firsts) | (MemoryUtil.getByte(start + at + gap) ^ seconds))
                            & compared)
                    == 0) {
                return from + at;
            }
        }
        return -1;
    }

    /** Gathers the high bit of each byte, so that the first match is found without a branch. */
    private static long bits(long pairs) {
        return (pairs * 0x0002_0408_1020_4081L) >>> 56;
    }

    /** Tries eight places at once. The lowest byte that is not zero marks the first match. */
    private static long pairsAt(long at, long firsts, long seconds, int gap, long compared) {
        long differences = ((MemoryUtil.getLong(at) ^ firsts) | (MemoryUtil.getLong(at + gap) ^ seconds)) & compared;
        return (differences - ONES) & ~differences & (ONES << 7);
    }

    /** Returns the address of a checked range, for a native codec. It holds until the buffer grows or closes. */
    public long addressOf(long offset, long length) {
        return address + checkFromIndexSize(offset, length, capacity);
    }

    private void free() {
        if (memory != null && arena != null) {
            memory.close();
            arena.release(capacity);
        } else if (resizable && arena != null) {
            arena.budget().largeBlocks().free(address, capacity);
            arena.release(capacity);
        }
        memory = null;
        resizable = false;
        point(0, 0);
    }

    /** Frees the memory ahead of the arena, leaving an empty buffer that may grow again. */
    @Override
    public void close() {
        free();
        if (arena != null) {
            arena.disown(this);
        }
    }
}
