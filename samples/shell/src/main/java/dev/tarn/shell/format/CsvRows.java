package dev.tarn.shell.format;

import dev.tarn.ResultColumn;
import dev.tarn.Row;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.function.IntFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** CSV with a header. NULL is an empty cell, and the empty string is {@code ""}. */
final class CsvRows implements RowWriter {
    /** Spaces at either end are quoted, since many readers drop them from a bare cell. */
    private static final Pattern NEEDS_QUOTES = Pattern.compile("[\",\r\n]|^\\s|\\s$|^$");

    private final int width;
    private final Writer out;

    CsvRows(List<ResultColumn> columns, Writer out) throws IOException {
        this.width = columns.size();
        this.out = out;
        writeLine(column -> columns.get(column).name());
    }

    @Override
    public void write(Row row) throws IOException {
        writeLine(row::getString);
    }

    private void writeLine(IntFunction<@Nullable String> cells) throws IOException {
        for (int column = 0; column < width; column++) {
            String cell = cells.apply(column);
            if (cell != null) {
                out.write(NEEDS_QUOTES.matcher(cell).find() ? '"' + cell.replace("\"", "\"\"") + '"' : cell);
            }
            out.write(column < width - 1 ? ',' : '\n');
        }
    }
}
