package dev.tarn.internal.storage.format.parquet.writer.chunk;

import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.OffsetIndex;
import org.jspecify.annotations.Nullable;

/** What is left to write of a chunk once its pages are in the file. */
public record WrittenChunk(
        ColumnMetaData meta,
        @Nullable ColumnIndex bounds,
        OffsetIndex locations,
        @Nullable ChunkBloom bloom) {}
