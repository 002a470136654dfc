package dev.tarn.internal.storage.format.parquet.writer.chunk;

import dev.tarn.internal.storage.format.parquet.writer.encode.HybridEncoder;
import dev.tarn.internal.storage.format.parquet.writer.encode.PageBytes;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.operator.hash.KeyLookup;
import dev.tarn.internal.vector.operator.hash.KeyTable;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A chunk held as its distinct values and an id for each value. No page is made until it is complete, so a chunk is
 * either all ids or all plain, and no reader loads a dictionary that was given up.
 *
 * <p>Values that arrive as ids of a frozen dictionary are not hashed: the table's adder remembers each id's number.
 */
final class ChunkDictionary implements AutoCloseable {
    /** If this many values hardly ever repeat, the rest are unlikely to. */
    private static final int SAMPLE_VALUES = 1024;

    private static final double MOSTLY_DISTINCT = 0.99;

    private final ColumnFormat format;
    private final EncodingBuffers buffers;
    private final Arena arena;
    private final KeyTable table;
    private final KeyLookup adder;
    private final Vector distinct;
    private final Buffer numbers;
    private final Levels levels;
    private int values;
    private boolean hasRuns = true;

    ChunkDictionary(ColumnFormat format, EncodingBuffers buffers, Arena parent) {
        this.format = format;
        this.buffers = buffers;
        this.arena = parent.newChild();
        this.table = new KeyTable(List.of(format.heldAs()), arena);
        this.adder = table.newAdder();
        this.distinct = table.keys().get(0);
        this.numbers = arena.newBuffer();
        this.levels = new Levels(format, buffers, arena);
    }

    void add(Triplets entries) {
        levels.add(entries, 0, entries.count());
        if (entries.present() > 0) {
            add(entries.values(), entries.present());
        }
    }

    private void add(Column column, int count) {
        numbers.ensure((long) (values + count) * Integer.BYTES);
        if (hasRuns && column.values() instanceof BytesVector && column.values().stamp() == 0) {
            addRuns(column, count);
        } else {
            int[] found = buffers.ints();
            lookUp(column, count, found);
            for (int row = 0; row < count; row++) {
                numbers.setInt(values + row, found[row]);
            }
        }
        values += count;
    }

    /** Sorting by one column makes runs in all that depend on it. Only the first row of a run is hashed. */
    private void addRuns(Column column, int count) {
        BytesVector bytes = column.bytes();
        int[] starts = new int[count + 1];
        int runs = 1;
        for (int row = 1; row < count; row++) {
            if (!bytes.isEqual(column.id(row), bytes, column.id(row - 1))) {
                starts[runs++] = row;
            }
        }
        starts[runs] = count;
        int[] found = buffers.ints();
        lookUp(column.select(starts, runs), runs, found);
        for (int run = 0; run < runs; run++) {
            for (int row = starts[run]; row < starts[run + 1]; row++) {
                numbers.setInt(values + row, found[run]);
            }
        }
        hasRuns = count < SAMPLE_VALUES / 4 || 2 * runs <= count;
    }

    private void lookUp(Column column, int count, int[] found) {
        adder.lookUp(new Batch(List.of(column), count), found);
    }

    /** Returns whether more values are not worth waiting for. */
    boolean isHopeless() {
        return distinct.byteSize() > format.options().dictionaryBytes()
                || (values >= SAMPLE_VALUES && table.size() > MOSTLY_DISTINCT * values);
    }

    /** Judges the complete chunk. */
    boolean pays() {
        return values > 0 && 2L * table.size() <= values;
    }

    /** Passes on all the entries so far. */
    void giveUp(PlainPages plain) throws IOException {
        int block = Math.min(levels.size(), Batch.MAX_ROWS);
        byte[] repetitions = new byte[block];
        byte[] definitions = new byte[block];
        int[] ids = new int[block];
        for (int first = 0, value = 0; first < levels.size(); first += block) {
            int count = Math.min(block, levels.size() - first);
            int present = 0;
            for (int i = 0; i < count; i++) {
                repetitions[i] = levels.repetition(first + i);
                definitions[i] = levels.definition(first + i);
                if (format.hasValue(definitions[i])) {
                    ids[present++] = numbers.getInt(value++);
                }
            }
            plain.add(new Triplets(repetitions, definitions, count, new Column(distinct, ids), present));
        }
    }

    void writePages(StoredPages pages, ChunkBloom bloom) throws IOException {
        arena.reserveHeap(3L * table.size() * Integer.BYTES);
        int[] all = IntStream.range(0, table.size()).toArray();
        PageBytes body = buffers.values().cleared();
        format.plain().encode(distinct, all, 0, all.length, body);
        pages.addDictionary(body, all.length);
        bloom.add(distinct, all, 0, all.length);

        IdPages ids = new IdPages(pages);
        while (ids.nextEntry < levels.size()) {
            ids.writePage();
        }
    }

    /** Cuts the entries into pages of ids, each of whole rows. */
    private final class IdPages {
        private final StoredPages pages;
        private final int bitWidth = HybridEncoder.widthOf(table.size() - 1);

        /** For each id, where the latest page that had it ends. A page's bounds then take one look at each value. */
        private final int[] seenUntil = new int[table.size()];

        private final int[] onPage = new int[table.size()];
        private int nextEntry;
        private int nextValue;

        IdPages(StoredPages pages) {
            this.pages = pages;
        }

        void writePage() throws IOException {
            int mostRows = buffers.pageRows();
            long mostValues = Math.max(1, (long) buffers.pageBytes() * Byte.SIZE / bitWidth);
            int end = nextEntry;
            int rows = 0;
            int present = 0;
            for (int size = levels.size(); end < size; end++) {
                if (levels.repetition(end) == 0) {
                    if (rows == mostRows || present >= mostValues) {
                        break;
                    }
                    rows++;
                }
                present += format.hasValue(levels.definition(end)) ? 1 : 0;
            }
            int entries = end - nextEntry;
            Extremes extremes = bounds(present);
            extremes.addNulls(entries - present);
            pages.addPage(levels.encode(nextEntry, entries, present), ids(present), entries, rows, extremes);
            nextEntry = end;
            nextValue += present;
        }

        private Extremes bounds(int count) {
            int end = nextValue + count;
            int different = 0;
            for (int value = nextValue; value < end; value++) {
                int id = numbers.getInt(value);
                if (seenUntil[id] != end) {
                    seenUntil[id] = end;
                    onPage[different++] = id;
                }
            }
            Extremes extremes = new Extremes();
            int taken = different;
            extremes.add(distinct, onPage, 0, taken);
            return extremes;
        }

        private PageBytes ids(int count) {
            PageBytes body = buffers.values().cleared();
            body.write(bitWidth);
            HybridEncoder.encode(
                    (from, taken, into) -> {
                        for (int i = 0; i < taken; i++) {
                            into[i] = numbers.getInt(nextValue + from + i);
                        }
                    },
                    count,
                    bitWidth,
                    buffers.ints(),
                    body);
            return body;
        }
    }

    @Override
    public void close() {
        arena.close();
    }
}
