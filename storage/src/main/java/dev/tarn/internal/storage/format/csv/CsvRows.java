package dev.tarn.internal.storage.format.csv;

import dev.tarn.internal.storage.format.text.BadRow;
import dev.tarn.internal.storage.format.text.CellReader;
import dev.tarn.internal.storage.format.text.TextFile;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns one file's records into values. */
final class CsvRows implements TextFile.Rows {
    private final CsvFile file;
    private final Quoting quoting;
    private final int[] positions;
    private final List<CellReader> readers;
    private final List<Integer> columns;
    private final CsvOptions options;
    private final CsvRecords records;

    /** Reads {@code columns}, for each of which the file has a position and the table a reader. */
    CsvRows(
            CsvFile file,
            Quoting quoting,
            int[] positions,
            List<CellReader> readers,
            List<Integer> columns,
            CsvOptions options) {
        this.file = file;
        this.quoting = quoting;
        this.positions = positions;
        this.readers = readers;
        this.columns = columns;
        this.options = options;
        this.records = file.open(options);
    }

    @Override
    public boolean next(Consumer<@Nullable Object[]> good, Consumer<BadRow> bad) {
        CsvRow row = records.next();
        if (row == null) {
            return false;
        }
        if (row.isEmpty() && !quoting.keepsEmpty(row)) {
            return true;
        }
        if (file.fits(row)) {
            convert(row, good, bad);
        } else {
            bad.accept(file.misshapen(row));
        }
        return true;
    }

    private void convert(CsvRow row, Consumer<@Nullable Object[]> good, Consumer<BadRow> bad) {
        @Nullable Object[] values = new Object[columns.size()];
        for (int i = 0; i < values.length; i++) {
            int position = positions[columns.get(i)];
            String cell = row.cell(position);
            CellReader reader = readers.get(columns.get(i));
            if (!options.isNull(cell) || (cell.isEmpty() && isEmptyString(row, position, reader))) {
                values[i] = reader.read(cell);
                if (values[i] == null) {
                    bad.accept(
                            new BadRow(row.place(), file.names().get(position), cell, reader.misfit(), file.text(row)));
                    return;
                }
            }
        }
        good.accept(values);
    }

    private boolean isEmptyString(CsvRow row, int position, CellReader reader) {
        return row.isQuoted(position)
                && quoting.marksText()
                && reader.type().layout() == Layout.BYTES
                && reader.type() != Type.Scalar.BITMAP
                && reader.type() != Type.Scalar.VARIANT
                && !Objects.equals(options.nullText(), "");
    }

    @Override
    public long bytesRead() {
        return records.bytesRead();
    }

    @Override
    public void close() {
        records.close();
    }
}
