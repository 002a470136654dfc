package dev.tarn.shell.format;

import dev.tarn.ResultColumn;
import java.io.IOException;
import java.io.Writer;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/** The ways to write a result. */
public enum Format {
    TABLE,
    CSV,
    JSONL;

    /** Writes all rows and returns their number. A query that fails before its first row leaves {@code out} untouched. */
    public long write(List<ResultColumn> columns, Iterator<dev.tarn.Row> rows, Writer out) throws IOException {
        boolean more = rows.hasNext();
        RowWriter writer = switch (this) {
            case TABLE -> new TableRows(columns, out);
            case CSV -> new CsvRows(columns, out);
            case JSONL -> new JsonRows(columns, out);
        };
        long count = 0;
        for (; more; more = rows.hasNext()) {
            writer.write(rows.next());
            count++;
        }
        writer.finish();
        return count;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
