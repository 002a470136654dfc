package dev.tarn.internal.storage.format.parquet.page;

import dev.tarn.internal.cache.ByteRange;
import dev.tarn.internal.cache.PinnedBytes;
import dev.tarn.internal.cache.PinnedRead;
import dev.tarn.internal.storage.format.parquet.meta.Damage;
import dev.tarn.internal.storage.format.parquet.meta.Deferred;
import dev.tarn.internal.storage.format.parquet.meta.Thrift;
import dev.tarn.internal.vector.data.memory.Arena;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One stretch of a file at a time, pinned and charged to an arena. */
public final class Window implements AutoCloseable {
    private final FileInput input;
    private final Arena arena;
    private @Nullable PinnedRead read;
    private long start;
    private long end;

    public Window(FileInput input, Arena arena) {
        this.input = input;
        this.arena = arena;
    }

    /**
     * Returns some bytes, valid until the next call, or null if they have yet to arrive.
     *
     * @param readAheadTo how far to read if the window has to move
     */
    public @Nullable PinnedBytes get(long offset, long length, long readAheadTo) {
        Damage.check(
                offset >= 0 && length >= 0 && length <= input.source().size() - offset, "part of it lies past its end");
        PinnedRead current = read;
        if (current == null || offset < start || offset + length > end) {
            close();
            long size = Math.max(length, readAheadTo - offset);
            arena.reserve(size);
            start = offset;
            end = offset + size;
            current = input.readToDecode(new ByteRange(offset, size));
            read = current;
        }
        PinnedBytes bytes = input.bytes(current, 0);
        return bytes == null ? null : bytes.slice(offset - start, length);
    }

    /** Parses metadata, with the heap that this takes charged meanwhile. Returns null if it has yet to arrive. */
    public <T> @Nullable T parse(long offset, int length, Function<byte[], T> parser) {
        PinnedBytes bytes = get(offset, length, 0);
        if (bytes == null) {
            return null;
        }
        long heap = (long) length * Thrift.EXPANSION;
        arena.reserveHeap(heap);
        try {
            return parser.apply(bytes.toArray());
        } finally {
            arena.releaseHeap(heap);
        }
    }

    /** Returns metadata from outside the footer, or null if it has yet to arrive. */
    public <T> @Nullable T load(Deferred<T> deferred, Function<byte[], T> parser) {
        T value = deferred.get();
        if (value == null) {
            value = parse(deferred.offset(), deferred.length(), parser);
            if (value != null) {
                deferred.set(value);
            }
        }
        return value;
    }

    /** Lets go of the bytes. The window can be used again. */
    @Override
    public void close() {
        if (read != null) {
            read.close();
            read = null;
            arena.release(end - start);
        }
    }
}
