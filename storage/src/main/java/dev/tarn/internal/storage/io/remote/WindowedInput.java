package dev.tarn.internal.storage.io.remote;

import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.cache.ByteRange;
import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.cache.PinnedRead;
import dev.tarn.internal.cache.ReadListener;
import dev.tarn.internal.cache.Reading;
import dev.tarn.internal.storage.io.SeekableInput;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import org.apache.commons.io.function.IOFunction;

/** A stream over a remote file, which fetches a window of it at a time. It holds nothing that needs closing. */
public final class WindowedInput extends SeekableInput {
    private static final int WINDOW_BYTES = 1 << 20;
    private static final long LEAST_CACHE_TO_PREFETCH = 64L * WINDOW_BYTES;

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
        return new WindowedInput(source.size(), WINDOW_BYTES, range -> fetch(source, range, cache));
    }

    /** Likewise for a reader that goes from start to end, whose next window is fetched while it is busy with this one. */
    public static InputStream sequential(ByteSource source, BlockCache cache) {
        return new WindowedInput(source.size(), WINDOW_BYTES, range -> {
            // Whoever only samples a file stays in its first window.
            if (range.offset() > 0) {
                prefetch(source, range.end(), cache);
            }
            return fetch(source, range, cache);
        });
    }

    /** Starts to bring a window into the cache, if that has the room to keep it. */
    @SuppressWarnings("FutureReturnValueIgnored") // The read that follows meets any failure.
    public static void prefetch(ByteSource source, long start, BlockCache cache) {
        if (start < source.size() && cache.memoryLimit() >= LEAST_CACHE_TO_PREFETCH) {
            ByteRange window = new ByteRange(start, Math.min(WINDOW_BYTES, source.size() - start));
            PinnedRead read = cache.read(source, List.of(window), ReadListener.NONE, reading(source));
            read.ready().whenComplete((ready, failure) -> read.close());
        }
    }

    private static byte[] fetch(ByteSource source, ByteRange range, BlockCache cache) throws IOException {
        try (PinnedRead read = cache.read(source, List.of(range), ReadListener.NONE, reading(source))) {
            return read.bytes(0).toArray();
        }
    }

    private static Reading reading(ByteSource source) {
        return source.size() > WINDOW_BYTES ? Reading.SCAN : Reading.LOOKUP;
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
