package dev.tarn.internal.storage.parquet.page;

import dev.tarn.internal.vector.memory.Arena;

/**
 * What the readers of one row group's columns share.
 *
 * @param arena closes when the row group is done
 * @param readsAhead whether most of each chunk is likely to be wanted
 */
public record Decoding(FileInput input, Scratch scratch, Arena arena, boolean readsAhead) {}
