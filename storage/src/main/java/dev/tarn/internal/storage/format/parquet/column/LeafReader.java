package dev.tarn.internal.storage.format.parquet.column;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.format.parquet.encoding.Conversion;
import dev.tarn.internal.storage.format.parquet.encoding.HybridDecoder;
import dev.tarn.internal.storage.format.parquet.meta.Chunk;
import dev.tarn.internal.storage.format.parquet.meta.Damage;
import dev.tarn.internal.storage.format.parquet.meta.Leaf;
import dev.tarn.internal.storage.format.parquet.page.DecodedPage;
import dev.tarn.internal.storage.format.parquet.page.Decoding;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads one leaf of a nested column: its values into their vector, and the levels from which its ancestors are built. */
final class LeafReader {
    private final Chunk chunk;
    private final Conversion conversion;
    private final Leaf leaf;
    private final int slot;
    private final Vector into;
    private final int[] repetitions;
    private final int[] definitions;

    /** The levels of the entries read, two bytes to an int. */
    private final Buffer levels;

    private int levelCount;
    private @Nullable RowEntries entries;
    private @Nullable DecodedPage page;
    private @Nullable HybridDecoder repetitionDecoder;
    private @Nullable HybridDecoder definitionDecoder;

    /** Room for the levels of a block of entries, which leaves that take turns can share. */
    static final class Block {
        private static final int ENTRIES = 512;

        private final int[] repetitions = new int[ENTRIES];
        private final int[] definitions = new int[ENTRIES];

        Block(Arena arena) {
            arena.reserveHeap(2L * ENTRIES * Integer.BYTES);
        }
    }

    LeafReader(Chunk chunk, Conversion conversion, int slot, Vector into, Buffer levels, Block block) {
        this.chunk = chunk;
        this.conversion = conversion;
        this.leaf = chunk.leaf();
        this.slot = slot;
        this.into = into;
        this.levels = levels;
        this.repetitions = block.repetitions;
        this.definitions = block.definitions;
    }

    /** Starts at the chunk's first page, forgetting any others. It must come before the first read, and not within a batch. */
    void open(Decoding decoding) {
        entries = new RowEntries(decoding, chunk, conversion);
    }

    void startBatch() {
        levelCount = 0;
        requireNonNull(entries).startBatch();
    }

    int levelCount() {
        return levelCount;
    }

    int repetition(int entry) {
        return levels.getInt(entry) >>> Byte.SIZE;
    }

    int definition(int entry) {
        return levels.getInt(entry) & 0xff;
    }

    /** Reads on, and returns false while it waits. */
    boolean read(Rows rows) {
        RowEntries open = requireNonNull(entries);
        RowEntries.Step step;
        while ((step = open.next(rows)) == RowEntries.Step.FOUND) {
            readStep(open);
        }
        return step == RowEntries.Step.DONE;
    }

    private void readStep(RowEntries step) {
        if (page != step.page()) {
            page = step.page();
            repetitionDecoder = new HybridDecoder(page.repetitions(), HybridDecoder.widthOf(leaf.maxRepetition()));
            definitionDecoder = new HybridDecoder(page.definitions(), HybridDecoder.widthOf(leaf.maxDefinition()));
        }
        int[] starts = step.starts();
        int[] ends = step.ends();
        int from = starts[0];
        for (int row = 0; row < step.count(); row++) {
            boolean last = row == step.count() - 1;
            if (last || starts[row + 1] != ends[row]) {
                for (; from < ends[row]; from += Block.ENTRIES) {
                    readBlock(step.values(), from, Math.min(Block.ENTRIES, ends[row] - from));
                }
                from = last ? from : starts[row + 1];
            }
        }
    }

    private void readBlock(PageValues values, int first, int count) {
        if (leaf.maxRepetition() > 0) {
            requireNonNull(repetitionDecoder).read(first, count, repetitions, 0);
        } else {
            Arrays.fill(repetitions, 0, count, 0);
        }
        if (leaf.maxDefinition() > 0) {
            requireNonNull(definitionDecoder).read(first, count, definitions, 0);
        } else {
            Arrays.fill(definitions, 0, count, 0);
        }
        noteLevels(count);
        int next = values.rank(first);
        int run = values.hasNulls() ? 0 : count;
        for (int i = run; i < count; i++) {
            if (definitions[i] == leaf.maxDefinition()) {
                run++;
            } else if (definitions[i] >= slot) {
                next = append(values, next, run);
                run = 0;
                into.appendNull();
            }
        }
        append(values, next, run);
    }

    private void noteLevels(int count) {
        levels.ensure(((long) levelCount + count) * Integer.BYTES);
        int signs = 0;
        for (int i = 0; i < count; i++) {
            signs |= (leaf.maxRepetition() - repetitions[i]) | (leaf.maxDefinition() - definitions[i]);
            levels.setInt(levelCount + i, (repetitions[i] << Byte.SIZE) | definitions[i]);
        }
        Damage.check(signs >= 0, "a page has an impossible level");
        levelCount += count;
    }

    /** Appends some of the page's values, and returns the index of the next. */
    private int append(PageValues values, int first, int count) {
        if (count > 0) {
            values.append(first, count, into);
        }
        return first + count;
    }
}
