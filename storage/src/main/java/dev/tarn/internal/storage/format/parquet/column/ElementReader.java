package dev.tarn.internal.storage.format.parquet.column;

import dev.tarn.internal.storage.format.parquet.encoding.Conversion;
import dev.tarn.internal.storage.format.parquet.meta.Leaf;
import dev.tarn.internal.storage.format.parquet.page.Dictionary;
import dev.tarn.internal.storage.format.parquet.page.PageBuffers;
import dev.tarn.internal.vector.data.batch.Column;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads one element of each row's list, at a place of the row's own, and NULL where the list is shorter. It builds no list. */
final class ElementReader implements ColumnReader {
    private final @Nullable SearchReader keys;
    private final int index;
    private final Picker picker;
    /** For each row that is read, its place in the batch, and that of its element among the entries still to come. */
    private final int[] positions;

    private final int[] places;
    private final int[] offsets;
    private @Nullable Rows wanted;

    private ElementReader(GroupReaders readers, Conversion elements, @Nullable SearchReader keys, int index) {
        PageBuffers scratch = readers.decoding().scratch();
        this.keys = keys;
        this.index = index;
        this.picker = new Picker(readers, elements);
        this.positions = scratch.borrowInts();
        this.places = scratch.borrowInts();
        this.offsets = scratch.borrowInts();
    }

    static ElementReader at(int index, GroupReaders readers, Conversion elements) {
        return new ElementReader(readers, elements, null, index);
    }

    /** Reads a map's values at the places where a search of its keys ends. Rows without the key are not read at all. */
    static ElementReader beside(SearchReader keys, GroupReaders readers, Conversion values) {
        return new ElementReader(readers, values, keys, 0);
    }

    @Override
    public @Nullable Dictionary dictionary(Leaf leaf) {
        return (keys == null || picker.leaf.equals(leaf) ? picker : keys).dictionary(leaf);
    }

    @Override
    public @Nullable Column read(Rows rows) {
        if (wanted == null) {
            if (keys != null && !keys.readSteps(rows)) {
                return null;
            }
            wanted = keys == null ? everyRow(rows) : withKey(rows, keys.places());
            picker.batchRows = rows.count();
        }
        Column column = picker.read(wanted);
        if (column != null) {
            wanted = null;
        }
        return column;
    }

    private Rows everyRow(Rows rows) {
        System.arraycopy(Column.allRows(), 0, positions, 0, rows.count());
        Arrays.fill(places, 0, rows.count(), index);
        return rows;
    }

    private Rows withKey(Rows rows, int[] found) {
        int count = 0;
        for (int row = 0; row < rows.count(); row++) {
            positions[count] = row;
            places[count] = found[row];
            count += ~found[row] >>> 31;
        }
        return count == rows.count() ? rows : rows.select(positions, count, offsets);
    }

    private final class Picker extends StepReader {
        private final Leaf leaf;
        private final PageBuffers scratch;
        private final ValueCollector collector;
        /** The places in the batch of the rows collected. */
        private final int[] filled;

        private int picked;
        private int batchRows;

        Picker(GroupReaders readers, Conversion elements) {
            super(readers, elements);
            this.leaf = elements.leaf();
            this.scratch = readers.decoding().scratch();
            this.collector = new ValueCollector(entries.values(), elements.type(), scratch);
            this.filled = scratch.borrowInts();
        }

        @Override
        void start(Rows rows) {
            collector.start();
            picked = 0;
        }

        @Override
        void step(Rows rows) {
            int[] starts = entries.starts();
            int[] ends = entries.ends();
            int[] chosen = scratch.transientInts();
            int first = entries.first();
            int count = 0;
            for (int i = 0; i < entries.count(); i++) {
                int place = places[first + i];
                int beyond = place - (ends[i] - starts[i]);
                places[first + i] = beyond;
                if (place >= 0 && beyond < 0) {
                    filled[picked + count] = positions[first + i];
                    chosen[count++] = starts[i] + place;
                }
            }
            collector.add(chosen, count);
            picked += count;
        }

        @Override
        Column finish(Rows rows) {
            collector.spread(filled, batchRows);
            return collector.copyIfFew(collector.finish(), batchRows);
        }
    }
}
