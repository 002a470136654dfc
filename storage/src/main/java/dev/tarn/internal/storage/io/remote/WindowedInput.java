package dev.tarn.internal.storage.io.remote;

import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.cache.ByteRange;
import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.cache.PinnedRead;
import dev.tarn.internal.cache.ReadListener;
import dev.tarn.internal.cache.Reading;
import dev.tarn.internal.storage.io.SeekableInput;
import java.io.IOException;
import java.util.List;
import org.apache.commons.io.function.IOFunction;

/** A stream over a remote file, which fetches a window of it at a time. It holds nothing that needs closing. */
public final class WindowedInput extends SeekableInput {
    private static final int WINDOW_BYTES = 1 << 20;

    private final long size;
    private final int windowBytes;
    private final IOFunction<ByteRange, byte[]> fetch;
    private byte[] window = {};
    private long windowStart;
    private long position;

    private WindowedInput(long size, int windowBytes, IOFunction<ByteRange, byte[]> fetch) {
        this.size = size;
        this.windowBytes = windowBytes;
        this.fetch = fetch;
    }

    /** Reads through the block cache. */
    public static SeekableInput of(ByteSource source, BlockCache cache) {
        Reading reading = source.size() > WINDOW_BYTES ? Reading.SCAN : Reading.LOOKUP;
        return new WindowedInput(source.size(), WINDOW_BYTES, range -> {
            try (PinnedRead read = cache.read(source, List.of(range), ReadListener.NONE, reading)) {
                return read.bytes(0).toArray();
            }
        });
    }

    static SeekableInput of(byte[] whole) {
        return new WindowedInput(whole.length, whole.length, range -> whole);
    }

    @Override
    public void seek(long target) {
        position = target;
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public int read() throws IOException {
        return fill() ? Byte.toUnsignedInt(window[(int) (position++ - windowStart)]) : -1;
    }

    @Override
    public int read(byte[] into, int at, int most) throws IOException {
        if (most == 0 || !fill()) {
            return most == 0 ? 0 : -1;
        }
        int from = (int) (position - windowStart);
        int count = Math.min(most, window.length - from);
        System.arraycopy(window, from, into, at, count);
        position += count;
        return count;
    }

    /** Java 17's gzip stream takes 0 for the end of the file, and would drop the members that follow. */
    @Override
    public int available() {
        return (int) Math.max(0, Math.min(size - position, Integer.MAX_VALUE));
    }

    /** Moves the window over the position, or returns false at the end. Near the end it reaches back, for a footer. */
    private boolean fill() throws IOException {
        if (position >= size) {
            return false;
        }
        if (position < windowStart || position >= windowStart + window.length) {
            long start = Math.max(0, Math.min(position, size - windowBytes));
            window = fetch.apply(new ByteRange(start, Math.min(windowBytes, size - start)));
            windowStart = start;
        }
        return true;
    }
}
