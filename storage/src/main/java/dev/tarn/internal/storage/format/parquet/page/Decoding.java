package dev.tarn.internal.storage.format.parquet.page;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.expression.simd.Loops;
import dev.tarn.internal.vector.table.Shortcut;

/**
 * What the readers of one row group's columns share.
 *
 * @param arena closes when the row group is done
 * @param readsAhead whether most of each chunk is likely to be wanted
 * @param pooled whether pages are decoded into the scratch's buffers, which outlive the arena
 */
public record Decoding(FileInput input, PageBuffers scratch, Arena arena, boolean readsAhead, boolean pooled) {
    public Decoding(FileInput input, PageBuffers scratch, Arena arena, boolean readsAhead) {
        this(input, scratch, arena, readsAhead, true);
    }

    /** Returns the same with an arena of its own, which holds all its pages and may close before the row group is done. */
    public Decoding newChild() {
        return new Decoding(input, scratch, arena.newChild(), readsAhead, false);
    }

    /** Returns a buffer for a decoded page or dictionary. */
    Buffer newImage() {
        return pooled ? scratch.borrowBuffer() : arena.newBuffer();
    }

    public Loops loops() {
        return Loops.get(input.request().uses(Shortcut.SIMD));
    }
}
