package dev.tarn.internal.storage.format.parquet.writer.chunk;

import dev.tarn.internal.storage.format.parquet.writer.encode.Compressor;
import dev.tarn.internal.storage.format.parquet.writer.encode.HeapBytes;
import dev.tarn.internal.storage.format.parquet.writer.encode.PageBytes;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.memory.Arena;

/** The scratch memory that the columns of one file share. Nothing in it outlives a call. */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record EncodingBuffers(
        int pageBytes,
        int pageRows,
        Compressor compressor,
        HeapBytes window,
        PageBytes levels,
        PageBytes values,
        PageBytes small,
        int[] ints,
        LongVector ranks) {
    public static EncodingBuffers of(int pageBytes, int pageRows, int zstdLevel, Arena arena) {
        int rows = Math.max(pageRows, Batch.MAX_ROWS);
        arena.reserveHeap((long) rows * Integer.BYTES);
        HeapBytes window = new HeapBytes(arena);
        return new EncodingBuffers(
                pageBytes,
                pageRows,
                arena.own(new Compressor(zstdLevel, window, arena)),
                window,
                new PageBytes(arena),
                new PageBytes(arena),
                new PageBytes(arena),
                new int[rows],
                new LongVector(arena));
    }
}
