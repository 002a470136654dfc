package dev.tarn.internal.storage.format.parquet.page;

import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Positions;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Memory that a reader reuses from one row group and file to the next, so that a small file costs no allocation.
 * What is borrowed stays the borrower's until {@link #reclaim}.
 */
public final class PageBuffers {
    private final Arena arena;
    private final Pool<Buffer> buffers;
    private final Pool<int[]> arrays;
    private final Map<Type, Pool<Vector>> vectors = new HashMap<>();
    private final Map<Layout, Vector> transientVectors = new EnumMap<>(Layout.class);
    private final Buffer transientBytes;
    private final int[] transientInts = new int[Batch.MAX_ROWS];
    private byte @Nullable [] transientArray;
    private final Positions transientIds = new Positions();
    private final Positions rangeStarts = new Positions();
    private final Positions rangeEnds = new Positions();

    public PageBuffers(Arena arena) {
        this.arena = arena;
        this.buffers = new Pool<>(arena::newBuffer);
        this.arrays = new Pool<>(() -> {
            arena.reserveHeap((long) Batch.MAX_ROWS * Integer.BYTES);
            return new int[Batch.MAX_ROWS];
        });
        this.transientBytes = arena.newBuffer();
    }

    public Buffer borrowBuffer() {
        return buffers.borrow();
    }

    /** Returns an array as long as a batch. */
    public int[] borrowInts() {
        return arrays.borrow();
    }

    public Vector borrowVector(Type type) {
        Vector vector = vectors.computeIfAbsent(type, key -> new Pool<>(() -> Vector.create(type, arena)))
                .borrow();
        vector.clear();
        return vector;
    }

    /** Returns the buffer that everyone shares, for use within one call. */
    public Buffer transientBytes() {
        return transientBytes;
    }

    /** Returns a few kilobytes of heap that everyone shares, for use within one call. */
    byte[] transientArray() {
        if (transientArray == null) {
            transientArray = new byte[BlockCache.BLOCK_SIZE];
        }
        return transientArray;
    }

    /** Returns the vector of a scalar type that everyone shares, emptied, for use within one call. */
    public Vector transientVector(Type type) {
        Vector vector = transientVectors.computeIfAbsent(type.layout(), layout -> Vector.create(type, arena));
        vector.clear();
        return vector;
    }

    /** Returns the array that everyone shares, for use within one call. */
    public int[] transientInts() {
        return transientInts;
    }

    /** Returns a second such array, of at least some length. */
    public int[] transientIds(int count) {
        return transientIds.ensure(count);
    }

    /** Returns the array that everyone shares for where some ranges begin, for use until the next column is read. */
    public int[] rangeStarts(int count) {
        return rangeStarts.ensure(count);
    }

    /** Returns the like array for where they end. */
    public int[] rangeEnds(int count) {
        return rangeEnds.ensure(count);
    }

    public void reclaim() {
        buffers.lent = 0;
        arrays.lent = 0;
        vectors.values().forEach(pool -> pool.lent = 0);
    }

    /** Lends in the same order each time, so that an item tends to keep its role and its size. */
    private static final class Pool<T> {
        private final Supplier<T> maker;
        private final List<T> items = new ArrayList<>();
        private int lent;

        Pool(Supplier<T> maker) {
            this.maker = maker;
        }

        T borrow() {
            if (lent == items.size()) {
                items.add(maker.get());
            }
            return items.get(lent++);
        }
    }
}
