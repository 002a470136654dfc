package dev.tarn.internal.vector.expression.simd;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.memory.Buffer;
import java.util.List;
import java.util.stream.IntStream;
import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorShuffle;
import jdk.incubator.vector.VectorSpecies;

/**
 * The loops on the Vector API. That touches memory only through arrays, the part that has not changed since Java 17, so
 * buffers pass through a window on the heap that stays in the CPU's first cache.
 */
final class SimdLoops implements Loops {
    private static final Loops PLAIN = PlainLoops.INSTANCE;
    private static final VectorSpecies<Integer> PREFERRED = IntVector.SPECIES_PREFERRED;
    private static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_256;
    private static final VectorSpecies<Integer> INTS = IntVector.SPECIES_256;
    private static final VectorSpecies<Long> LONGS = LongVector.SPECIES_256;
    private static final boolean HAS_256_BITS = PREFERRED.vectorBitSize() >= 256;

    private static final int WINDOW_BYTES = 4096;
    /** Less than this does not repay the copy. */
    private static final int FEWEST_BYTES = 256;

    private static final int NEAR_BYTES = 256;
    /** With room for the last load, and for a gap, to reach past the end. */
    private static final ThreadLocal<byte[]> WINDOW =
            ThreadLocal.withInitial(() -> new byte[WINDOW_BYTES + 2 * BYTES.length()]);

    private static final long[] FIRST_BITS = {1, 2, 4, 8};
    private static final List<Group> GROUPS =
            IntStream.rangeClosed(0, WIDEST).mapToObj(Group::new).toList();

    /** For each of eight packed values: the int that it starts in, the next one, and how far into the first it starts. */
    private static final class Group {
        final VectorShuffle<Integer> starts;
        final VectorShuffle<Integer> ends;
        final int[] shifts;

        Group(int width) {
            starts = VectorShuffle.fromOp(INTS, lane -> lane * width / Integer.SIZE);
            ends = VectorShuffle.fromOp(INTS, lane -> lane * width / Integer.SIZE + 1);
            shifts = IntStream.range(0, INTS.length())
                    .map(lane -> lane * width % Integer.SIZE)
                    .toArray();
        }
    }

    @Override
    public int findAny(int[] values, int count, int[] wanted, int[] positions) {
        if (wanted.length == 0 || wanted.length > 4) {
            return PLAIN.findAny(values, count, wanted, positions);
        }
        // Always four comparisons: a mask that lived across the iterations of an inner loop would be boxed.
        int last = wanted.length - 1;
        int a = wanted[0];
        int b = wanted[Math.min(1, last)];
        int c = wanted[Math.min(2, last)];
        int d = wanted[last];
        int whole = PREFERRED.loopBound(count);
        int found = 0;
        for (int at = 0; at < whole; at += PREFERRED.length()) {
            IntVector some = IntVector.fromArray(PREFERRED, values, at);
            VectorMask<Integer> equal = some.eq(a).or(some.eq(b)).or(some.eq(c)).or(some.eq(d));
            if (equal.anyTrue()) {
                found = PlainLoops.findAny(values, at, at + PREFERRED.length(), wanted, positions, found);
            }
        }
        return PlainLoops.findAny(values, whole, count, wanted, positions, found);
    }

    @Override
    public void unpack(Buffer bytes, long offset, int width, int groups, int[] into, int at) {
        if (!HAS_256_BITS || groups * width < FEWEST_BYTES) {
            PLAIN.unpack(bytes, offset, width, groups, into, at);
            return;
        }
        byte[] window = WINDOW.get();
        for (int done = 0; done < groups; ) {
            int some = Math.min(groups - done, WINDOW_BYTES / width);
            bytes.read(offset + (long) done * width, window, 0, some * width);
            unpack(window, width, some, into, at + 8 * done);
            done += some;
        }
    }

    private static void unpack(byte[] window, int width, int groups, int[] into, int at) {
        Group layout = GROUPS.get(width);
        VectorShuffle<Integer> starts = layout.starts;
        VectorShuffle<Integer> ends = layout.ends;
        IntVector down = IntVector.fromArray(INTS, layout.shifts, 0);
        // A shift by 32 would be none at all, so the second int moves up in two steps.
        IntVector up = down.neg().add(Integer.SIZE - 1);
        int mask = (1 << width) - 1;
        for (int group = 0; group < groups; group++) {
            IntVector packed =
                    ByteVector.fromArray(BYTES, window, group * width).reinterpretAsInts();
            IntVector low = packed.rearrange(starts).lanewise(VectorOperators.LSHR, down);
            IntVector high =
                    packed.rearrange(ends).lanewise(VectorOperators.LSHL, 1).lanewise(VectorOperators.LSHL, up);
            low.or(high).and(mask).intoArray(into, at + 8 * group);
        }
    }

    @Override
    public int selectRange(Column column, int count, long low, long span, boolean inside, int[] positions) {
        if (!HAS_256_BITS || !column.isFlat() || count * Long.BYTES < FEWEST_BYTES) {
            return PLAIN.selectRange(column, count, low, span, inside, positions);
        }
        byte[] window = WINDOW.get();
        int passed = 0;
        for (int first = 0; first < count; first += WINDOW_BYTES / Long.BYTES) {
            int some = Math.min(count - first, WINDOW_BYTES / Long.BYTES);
            column.longs().data().read((long) first * Long.BYTES, window, 0, some * Long.BYTES);
            for (int at = 0; at < some; at += Long.SIZE) {
                long bits = markInside(window, at * Long.BYTES, low, span) ^ (inside ? 0 : -1);
                for (bits &= -1L >>> Math.max(0, at + Long.SIZE - some); bits != 0; bits &= bits - 1) {
                    positions[passed++] = first + at + Long.numberOfTrailingZeros(bits);
                }
            }
        }
        return passed;
    }

    /** Returns a bit for each of 64 values. Java 17 turns a mask into bits a lane at a time, so lanes collect them instead. */
    private static long markInside(byte[] window, int at, long low, long span) {
        LongVector marks = LongVector.zero(LONGS);
        LongVector bits = LongVector.fromArray(LONGS, FIRST_BITS, 0);
        for (int i = 0; i < Long.SIZE; i += LONGS.length()) {
            LongVector values =
                    ByteVector.fromArray(BYTES, window, at + i * Long.BYTES).reinterpretAsLongs();
            // Flipping both signs makes the comparison unsigned.
            VectorMask<Long> outside =
                    values.sub(low ^ Long.MIN_VALUE).compare(VectorOperators.GT, span ^ Long.MIN_VALUE);
            marks = marks.or(bits.blend(0, outside));
            bits = bits.lanewise(VectorOperators.LSHL, LONGS.length());
        }
        return marks.reduceLanes(VectorOperators.OR);
    }

    @Override
    public long findPair(Buffer data, long from, long latest, byte first, byte second, int gap, byte ignored) {
        // Where matches are common, the next is near, and found sooner than a window is copied.
        long at = Math.min(latest + 1, from + NEAR_BYTES);
        long near = data.findPair(from, at - 1, first, second, gap, ignored);
        if (near >= 0) {
            return near;
        }
        // Windows start small and double, so that a near match costs no long copy.
        for (int size = FEWEST_BYTES; HAS_256_BITS && latest - at >= size; size = Math.min(2 * size, WINDOW_BYTES)) {
            byte[] window = WINDOW.get();
            data.read(at, window, 0, size + gap);
            int clear = lengthWithoutPair(window, size, first, second, gap, ignored);
            at += clear;
            if (clear < size) {
                break;
            }
        }
        return data.findPair(at, latest, first, second, gap, ignored);
    }

    private static int lengthWithoutPair(byte[] window, int size, byte first, byte second, int gap, byte ignored) {
        for (int at = 0; at < size; at += BYTES.length()) {
            ByteVector firsts = ByteVector.fromArray(BYTES, window, at).lanewise(VectorOperators.XOR, first);
            ByteVector seconds = ByteVector.fromArray(BYTES, window, at + gap).lanewise(VectorOperators.XOR, second);
            if (firsts.or(seconds).and((byte) ~ignored).eq((byte) 0).anyTrue()) {
                return at;
            }
        }
        return size;
    }
}
