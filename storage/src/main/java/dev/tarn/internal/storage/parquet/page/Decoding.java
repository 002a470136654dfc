package dev.tarn.internal.storage.parquet.page;

import dev.tarn.internal.vector.memory.Arena;
import dev.tarn.internal.vector.scan.Shortcut;
import dev.tarn.internal.vector.simd.Loops;

/**
 * What the readers of one row group's columns share.
 *
 * @param arena closes when the row group is done
 * @param readsAhead whether most of each chunk is likely to be wanted
 */
public record Decoding(FileInput input, Scratch scratch, Arena arena, boolean readsAhead) {
    public Loops loops() {
        return Loops.get(input.request().uses(Shortcut.SIMD));
    }
}
