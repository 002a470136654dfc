package dev.tarn.internal.storage.format.parquet.writer.encode;

import dev.tarn.internal.vector.data.memory.Buffer;

/** Writes levels and dictionary ids as runs of one value, and bit-packed groups of eight between them. */
public final class HybridEncoder {
    private static final int GROUP = 8;

    /** A shorter run would save little, and cost its reader a header. */
    private static final int SHORTEST_RUN = 16;

    /** The values to encode, which may be more than an array should hold. */
    @FunctionalInterface
    public interface Source {
        void read(int from, int count, int[] into);
    }

    private HybridEncoder() {}

    public static int widthOf(int highest) {
        return Math.max(1, Integer.SIZE - Integer.numberOfLeadingZeros(highest));
    }

    /** Takes the values a {@code block} at a time. */
    public static void encode(Source source, int count, int bitWidth, int[] block, PageBytes out) {
        for (int next = 0; next < count; ) {
            int taken = Math.min(block.length, count - next);
            source.read(next, taken, block);
            next += encode(block, taken, next + taken == count, bitWidth, out);
        }
    }

    /** Returns how many values it wrote. Only the very last group may be padded, so one that is not full waits for the next block. */
    private static int encode(int[] values, int count, boolean last, int bitWidth, PageBytes out) {
        int written = 0;
        int at = 0;
        while (at < count) {
            int end = at + 1;
            while (end < count && values[end] == values[at]) {
                end++;
            }
            if (end - at >= SHORTEST_RUN) {
                writeGroups(values, written, at, bitWidth, out);
                writeRun(values[at], end - at, bitWidth, out);
                written = end;
                at = end;
            } else {
                at += GROUP;
            }
        }
        int end = last ? count : count - (count - written) % GROUP;
        writeGroups(values, written, end, bitWidth, out);
        return end;
    }

    public static void writeRun(int value, int length, int bitWidth, PageBytes out) {
        out.writeVarInt(length << 1);
        for (int shift = 0; shift < bitWidth; shift += Byte.SIZE) {
            out.write(value >>> shift);
        }
    }

    /** Packs values from the lowest bit up, and fills the last group with zeros. */
    private static void writeGroups(int[] values, int from, int to, int bitWidth, PageBytes out) {
        if (from == to) {
            return;
        }
        int groups = (to - from + GROUP - 1) / GROUP;
        out.writeVarInt((groups << 1) | 1);
        long at = out.extend((long) groups * bitWidth);
        Buffer bytes = out.buffer();
        long pending = 0;
        int bits = 0;
        for (int i = from; i < to; i++) {
            pending |= (long) values[i] << bits;
            bits += bitWidth;
            if (bits >= Integer.SIZE) {
                bytes.putLongAt(at, pending);
                at += Integer.BYTES;
                pending >>>= Integer.SIZE;
                bits -= Integer.SIZE;
            }
        }
        for (; at < out.size(); pending >>>= Byte.SIZE) {
            bytes.putByteAt(at++, (byte) pending);
        }
    }
}
