package dev.tarn.internal.cache;

import static java.util.Objects.checkFromIndexSize;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.util.MemoryUtil;

/** The bytes of one range, valid until their {@link PinnedRead} is closed. Offsets count from the start of the range. */
public final class PinnedBytes {
    private final PinnedRead read;
    private final long start;
    private final long length;

    /** Views {@code length} bytes from {@code start}, counted through the read's blocks laid end to end. */
    PinnedBytes(PinnedRead read, long start, long length) {
        this.read = read;
        this.start = start;
        this.length = length;
    }

    public long length() {
        return length;
    }

    /** Returns part of these bytes without copying. */
    public PinnedBytes slice(long offset, long count) {
        return new PinnedBytes(read, start + checkFromIndexSize(offset, count, length), count);
    }

    public byte[] toArray() {
        byte[] bytes = new byte[Math.toIntExact(length)];
        copyTo(0, bytes, 0, bytes.length);
        return bytes;
    }

    public void copyTo(long offset, byte[] into, int at, int count) {
        int position = checkFromIndexSize(at, count, into.length);
        for (Segment segment : slice(offset, count).segments()) {
            segment.memory().getBytes(segment.offset(), into, position, segment.length());
            position += segment.length();
        }
    }

    /** Copies to native memory. The caller has checked that {@code count} bytes at {@code address} are its own. */
    public void copyToAddress(long offset, long address, long count) {
        long target = address;
        for (Segment segment : slice(offset, count).segments()) {
            MemoryUtil.copyMemory(segment.memory().memoryAddress() + segment.offset(), target, segment.length());
            target += segment.length();
        }
    }

    /** Returns where the bytes lie while they are pinned, or nothing if they are not all in one block. They must not be written. */
    public OptionalLong address() {
        long slotBytes = read.slotBytes();
        return length > 0 && start % slotBytes + length <= slotBytes
                ? OptionalLong.of(read.block((int) (start / slotBytes)).memory().memoryAddress() + start % slotBytes)
                : OptionalLong.empty();
    }

    /** Returns the bytes in place and in order, one segment for each block that they touch. */
    private List<Segment> segments() {
        long slotBytes = read.slotBytes();
        List<Segment> segments = new ArrayList<>((int) (length / slotBytes) + 2);
        long end = start + length;
        long position = start;
        while (position < end) {
            long offset = position % slotBytes;
            int count = Math.toIntExact(Math.min(slotBytes - offset, end - position));
            segments.add(new Segment(read.block((int) (position / slotBytes)).memory(), offset, count));
            position += count;
        }
        return segments;
    }

    /** Part of a shared buffer, which must be neither written nor closed. */
    private record Segment(ArrowBuf memory, long offset, int length) {}
}
