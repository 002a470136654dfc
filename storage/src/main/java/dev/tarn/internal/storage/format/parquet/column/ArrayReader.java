package dev.tarn.internal.storage.format.parquet.column;

import dev.tarn.internal.storage.format.parquet.encoding.Conversion;
import dev.tarn.internal.storage.format.parquet.meta.FileField;
import dev.tarn.internal.storage.format.parquet.page.PageBuffers;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.type.Type;

/** Reads an array of scalars, or a map's keys or values as one. The elements stay dictionary ids until someone needs them copied. */
final class ArrayReader extends StepReader {
    private final FileField list;
    private final ValueCollector collector;
    private final ListVector arrays;
    private final int[] lengths;
    private final int[] block;
    private int blockSize;

    ArrayReader(GroupReaders readers, FileField list, Conversion elements) {
        super(readers, elements);
        PageBuffers scratch = readers.decoding().scratch();
        this.list = list;
        this.collector = new ValueCollector(entries.values(), elements.type(), scratch);
        this.arrays = (ListVector) scratch.borrowVector(new Type.ArrayOf(elements.type()));
        this.lengths = scratch.borrowInts();
        this.block = scratch.borrowInts();
    }

    @Override
    void start(Rows rows) {
        arrays.clear();
    }

    @Override
    void step(Rows rows) {
        entries.measure(list, lengths);
        int[] starts = entries.starts();
        int[] ends = entries.ends();
        if (entries.isRange(rows) && !entries.values().hasNulls()) {
            appendRange(starts[0], ends[entries.count() - 1]);
            return;
        }
        for (int row = 0; row < entries.count(); row++) {
            int end = lengths[entries.first() + row] > 0 ? ends[row] : 0;
            for (int entry = starts[row]; entry < end; entry++) {
                block[blockSize++] = entry;
                if (blockSize == Batch.MAX_ROWS) {
                    appendBlock();
                }
            }
        }
        appendBlock();
    }

    private void appendRange(int from, int to) {
        for (int first = from; first < to; first += Batch.MAX_ROWS) {
            int count = Math.min(Batch.MAX_ROWS, to - first);
            collector.start();
            collector.addRange(first, count);
            arrays.appendElements(collector.finish(), count);
        }
    }

    private void appendBlock() {
        if (blockSize > 0) {
            collector.start();
            collector.add(block, blockSize);
            arrays.appendElements(collector.finish(), blockSize);
            blockSize = 0;
        }
    }

    @Override
    Column finish(Rows rows) {
        arrays.endLists(lengths, rows.count());
        return Column.flat(arrays);
    }
}
