package dev.tarn.shell.format;

import dev.tarn.ResultColumn;
import dev.tarn.Row;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Aligned columns, with numbers to the right. No value is ever cut short.
 *
 * <p>Rows are measured and written a page at a time. Columns only grow, and when one has, the header is written again.
 */
final class TableRows implements RowWriter {
    private static final int PAGE_ROWS = 1000;
    private static final int PAGE_CHARACTERS = 1 << 20;

    /** A wider value sticks out of its column, so that it does not make every row as long. */
    private static final int WIDEST_COLUMN = 200;

    private final List<ResultColumn> columns;
    private final Writer out;
    private final int[] widths;
    private final List<List<String>> page = new ArrayList<>();
    private long pageCharacters;
    private boolean headerDue = true;

    TableRows(List<ResultColumn> columns, Writer out) {
        this.columns = columns;
        this.out = out;
        widths = new int[columns.size()];
        measure(names());
    }

    private List<String> names() {
        return columns.stream().map(column -> ScreenText.escape(column.name())).toList();
    }

    @Override
    public void write(Row row) throws IOException {
        List<String> cells = IntStream.range(0, widths.length)
                .mapToObj(column -> ScreenText.escape(Objects.requireNonNullElse(row.getString(column), "NULL")))
                .toList();
        measure(cells);
        page.add(cells);
        if (page.size() == PAGE_ROWS || pageCharacters > PAGE_CHARACTERS) {
            finish();
        }
    }

    private void measure(List<String> cells) {
        for (int column = 0; column < widths.length; column++) {
            pageCharacters += cells.get(column).length() + 1;
            int width = Math.min(WIDEST_COLUMN, ScreenText.width(cells.get(column)));
            if (width > widths[column]) {
                widths[column] = width;
                headerDue = true;
            }
        }
    }

    @Override
    public void finish() throws IOException {
        if (headerDue) {
            writeLine(names());
            out.write(Arrays.stream(widths).mapToObj("-"::repeat).collect(Collectors.joining("-+-", "", "\n")));
            headerDue = false;
        }
        for (List<String> cells : page) {
            writeLine(cells);
        }
        page.clear();
        pageCharacters = 0;
    }

    private void writeLine(List<String> cells) throws IOException {
        for (int column = 0; column < widths.length; column++) {
            String cell = cells.get(column);
            String padding = " ".repeat(Math.max(0, widths[column] - ScreenText.width(cell)));
            boolean last = column == widths.length - 1;
            if (Number.class.isAssignableFrom(columns.get(column).javaClass())) {
                out.append(padding).append(cell);
            } else {
                out.append(cell).append(last ? "" : padding);
            }
            out.write(last ? "\n" : " | ");
        }
    }
}
