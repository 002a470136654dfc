package dev.tarn.internal.storage.format.parquet.column;

import dev.tarn.internal.storage.format.parquet.encoding.Conversion;
import dev.tarn.internal.storage.format.parquet.meta.FileField;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.type.Type;

/** Reads the sizes of lists or maps from the levels of a leaf, and none of its values. */
final class SizeReader extends StepReader {
    private final FileField list;
    private final int[] lengths;
    private final LongVector sizes;

    SizeReader(GroupReaders readers, FileField list, Conversion leaf) {
        super(readers, leaf);
        this.list = list;
        this.lengths = readers.decoding().scratch().borrowInts();
        this.sizes = (LongVector) readers.decoding().scratch().borrowVector(Type.Scalar.BIGINT);
    }

    @Override
    void start(Rows rows) {
        sizes.reset(rows.count());
    }

    @Override
    void step(Rows rows) {
        entries.measure(list, lengths);
    }

    @Override
    Column finish(Rows rows) {
        for (int row = 0; row < rows.count(); row++) {
            sizes.set(row, lengths[row]);
            if (lengths[row] < 0) {
                sizes.setNull(row);
            }
        }
        return Column.flat(sizes);
    }
}
