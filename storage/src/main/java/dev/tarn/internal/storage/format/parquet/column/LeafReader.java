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
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.OutOfLine;
import org.jspecify.annotations.Nullable;

/** Reads one leaf of a nested column: its values into their vector, and the levels from which its ancestors are built. */
final class LeafReader {
    private static final int BLOCK = 512;

    private final RowEntries entries;
    private final PageValues values;
    private final Leaf leaf;
    private final int slot;
    private final Vector into;
    /** The levels of the entries read, two bytes to an int. */
    private final Buffer levels;

    private int levelCount;

    private final int[] repetitions = new int[BLOCK];
    private final int[] definitions = new int[BLOCK];
    private @Nullable DecodedPage page;
    private @Nullable HybridDecoder repetitionDecoder;
    private @Nullable HybridDecoder definitionDecoder;

    LeafReader(Decoding decoding, Chunk chunk, Conversion conversion, int slot, Vector into) {
        this.entries = new RowEntries(decoding, chunk, conversion);
        this.values = entries.values();
        this.leaf = chunk.leaf();
        this.slot = slot;
        this.into = into;
        this.levels = decoding.scratch().borrowBuffer();
        decoding.arena().reserveHeap(2L * BLOCK * Integer.BYTES);
    }

    void startBatch() {
        levelCount = 0;
        entries.startBatch();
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
        RowEntries.Step step;
        while ((step = entries.next(rows)) == RowEntries.Step.FOUND) {
            OutOfLine.run(this::readStep);
        }
        return step == RowEntries.Step.DONE;
    }

    private void readStep() {
        if (page != entries.page()) {
            page = entries.page();
            repetitionDecoder = new HybridDecoder(page.repetitions(), HybridDecoder.widthOf(leaf.maxRepetition()));
            definitionDecoder = new HybridDecoder(page.definitions(), HybridDecoder.widthOf(leaf.maxDefinition()));
        }
        int[] starts = entries.starts();
        int[] ends = entries.ends();
        int from = starts[0];
        for (int row = 0; row < entries.count(); row++) {
            boolean last = row == entries.count() - 1;
            if (last || starts[row + 1] != ends[row]) {
                for (; from < ends[row]; from += BLOCK) {
                    readBlock(from, Math.min(BLOCK, ends[row] - from));
                }
                from = last ? from : starts[row + 1];
            }
        }
    }

    private void readBlock(int first, int count) {
        if (leaf.maxRepetition() > 0) {
            requireNonNull(repetitionDecoder).read(first, count, repetitions, 0);
        }
        if (leaf.maxDefinition() > 0) {
            requireNonNull(definitionDecoder).read(first, count, definitions, 0);
        }
        noteLevels(count);
        int next = values.rank(first);
        int run = values.hasNulls() ? 0 : count;
        for (int i = run; i < count; i++) {
            if (definitions[i] == leaf.maxDefinition()) {
                run++;
            } else if (definitions[i] >= slot) {
                next = append(next, run);
                run = 0;
                into.appendNull();
            }
        }
        append(next, run);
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
    private int append(int first, int count) {
        if (count > 0) {
            values.append(first, count, into);
        }
        return first + count;
    }
}
