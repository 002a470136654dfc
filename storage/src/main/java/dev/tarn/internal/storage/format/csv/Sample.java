package dev.tarn.internal.storage.format.csv;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.resolve.InputFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The first records of a file under one dialect.
 *
 * @param titles the records above the table
 * @param rows the table's records that have values
 * @param firstEmpty the first record that has none
 * @param broken whether the sample ended at text that the dialect cannot read
 */
record Sample(
        CsvDialect dialect,
        List<CsvRow> titles,
        List<CsvRow> rows,
        @Nullable CsvRow firstEmpty,
        boolean broken) {
    private static final int SAMPLE_ROWS = 100;
    private static final int SAMPLE_BYTES = 1 << 20;
    /** A number, a date or a time, which is seldom a column's name. */
    private static final Pattern VALUE = Pattern.compile("[-+]?[0-9][-+0-9.,:/ TZ]*");

    private static final Pattern YEAR = Pattern.compile("(19|20)[0-9][0-9]([-/][0-9][0-9])?");

    static Sample take(InputFile file, CsvOptions options, CsvDialect dialect, int skip) {
        List<CsvRow> rows = new ArrayList<>();
        CsvRow firstEmpty = null;
        boolean broken = false;
        try (CsvRecords records = CsvRecords.open(file, options.text().encoding(), dialect, skip)) {
            for (CsvRow row = records.next(); row != null; row = records.next()) {
                if (!row.isEmpty()) {
                    rows.add(row);
                } else if (firstEmpty == null) {
                    firstEmpty = row;
                }
                if (rows.size() == SAMPLE_ROWS || (rows.size() > 1 && records.bytesRead() > SAMPLE_BYTES)) {
                    break;
                }
            }
        } catch (TarnException e) {
            // The rows before a bad one are sample enough. It is reported when the whole file is read.
            if (rows.isEmpty() || (e.kind() != ErrorKind.INVALID_DATA && e.kind() != ErrorKind.LIMIT_EXCEEDED)) {
                throw e;
            }
            broken = true;
        }
        boolean mayHaveTitle = !rows.isEmpty() && options.skip() == null && !Objects.equals(options.header(), false);
        int above = mayHaveTitle ? titleRows(rows) : 0;
        return new Sample(dialect, rows.subList(0, above), rows.subList(above, rows.size()), firstEmpty, broken);
    }

    /** Counts the sparse rows above a full row of names, if an empty line or the values below confirm that row as the header. */
    private static int titleRows(List<CsvRow> rows) {
        int width = rows.get(rows.size() - 1).cells().size();
        CsvRow header = rows.stream()
                .filter(row -> row.cells().size() >= width)
                .reduce((a, b) -> b.filled() > a.filled() ? b : a)
                .orElseThrow();
        int above = rows.indexOf(header);
        if (above == 0
                || above == rows.size() - 1
                || header.cells().size() != rows.get(above + 1).cells().size()
                || hasValue(header)) {
            return 0;
        }
        boolean gap = header.line() > rows.get(above - 1).line() + 1;
        int mostFilled = gap ? header.filled() - 1 : header.filled() / 2;
        boolean sparse =
                rows.subList(0, above).stream().allMatch(row -> !row.cell(0).isEmpty() && row.filled() <= mostFilled);
        return sparse && (gap || hasValue(rows.get(above + 1))) ? above : 0;
    }

    static boolean isValue(String cell) {
        return VALUE.matcher(cell).matches() && !YEAR.matcher(cell).matches();
    }

    static boolean hasValue(CsvRow row) {
        return row.cells().stream().anyMatch(Sample::isValue);
    }

    /** Returns the first record of the table. One without values counts only if there is no other. */
    @Nullable
    CsvRow first() {
        return rows.isEmpty() ? firstEmpty : rows.get(0);
    }

    private int width() {
        CsvRow first = first();
        return first == null ? 0 : first.cells().size();
    }

    /** Returns how many records speak for the delimiter. */
    long score() {
        return width() < 2
                ? 0
                : Math.max(
                        1,
                        rows.stream()
                                .filter(row -> row.cells().size() == width())
                                .count());
    }

    /** Returns whether the dialect reads the whole sample as rows of one width. */
    boolean isRegular() {
        return !broken && rows.stream().allMatch(row -> row.cells().size() == width());
    }

    /** Returns whether the sample is a table with nothing to explain away: no title, and no quote in a bare cell. */
    boolean isFlawless() {
        return width() > 1 && titles.isEmpty() && isRegular() && rows.stream().noneMatch(Sample::hasStrayQuote);
    }

    static boolean hasStrayQuote(CsvRow row) {
        return IntStream.range(0, row.cells().size())
                .anyMatch(i -> !row.isQuoted(i) && row.cell(i).contains("\""));
    }
}
