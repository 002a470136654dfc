package dev.tarn.internal.storage.csv;

import dev.tarn.internal.storage.text.BadRow;
import dev.tarn.internal.storage.text.CellReader;
import dev.tarn.internal.storage.text.TextFile;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns one file's records into values. */
final class CsvRows implements TextFile.Rows {
    private final CsvFile file;
    private final int[] positions;
    private final List<CellReader> readers;
    private final List<Integer> columns;
    private final CsvOptions options;
    private final CsvRecords records;

    /** Reads {@code columns}, for each of which the file has a position and the table a reader. */
    CsvRows(CsvFile file, int[] positions, List<CellReader> readers, List<Integer> columns, CsvOptions options) {
        this.file = file;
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
            if (!options.isNull(cell)) {
                CellReader reader = readers.get(columns.get(i));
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

    @Override
    public long bytesRead() {
        return records.bytesRead();
    }

    @Override
    public void close() {
        records.close();
    }
}
