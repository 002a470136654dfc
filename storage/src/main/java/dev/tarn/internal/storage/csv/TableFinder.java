package dev.tarn.internal.storage.csv;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.text.ColumnNames;
import dev.tarn.internal.vector.cast.ValueText;
import dev.tarn.internal.vector.scan.DeclaredColumns;
import dev.tarn.internal.vector.type.Field;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the delimiter and the header from a file's first rows.
 *
 * <p>Each delimiter is tried, and the one under which most rows are as wide as the header wins. Lines above the header are passed over only when they are plainly a title: otherwise the first row is the header, and the first row that does not fit it is reported.
 */
final class TableFinder {
    /** The comma loses ties, since files with other delimiters often have commas inside their cells. */
    private static final String DELIMITERS = "\t;|,";

    private static final int SAMPLE_ROWS = 100;
    private static final int SAMPLE_BYTES = 1 << 20;
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)sep=([^\"\r\n])");
    /** A number, a date or a time, which is seldom a column's name. */
    private static final Pattern VALUE = Pattern.compile("[-+]?[0-9][-+0-9.,:/ TZ]*");

    private static final Pattern YEAR = Pattern.compile("(19|20)[0-9][0-9]([-/][0-9][0-9])?");

    private final Path file;
    private final CsvOptions options;
    private final DeclaredColumns declared;

    private TableFinder(Path file, CsvOptions options, DeclaredColumns declared) {
        this.declared = declared;
        this.file = file;
        this.options = options;
    }

    /** Returns nothing for a file without rows. */
    static Optional<CsvFile> find(Path file, CsvOptions options, DeclaredColumns declared) {
        return new TableFinder(file, options, declared).find();
    }

    private Optional<CsvFile> find() {
        Character announced = announcedDelimiter();
        Character known = options.delimiter() != null ? options.delimiter() : announced;
        int skip = Math.max(Objects.requireNonNullElse(options.skip(), 0), announced == null ? 0 : 1);
        Sample table = known != null ? sample(known, skip) : bestSample(skip);
        if (table.rows().isEmpty()) {
            return Optional.empty();
        }
        CsvRow first = table.rows().get(0);
        boolean hasHeader = options.header() != null ? options.header() : isHeader(first);
        // A delimiter at the end of every line makes no column.
        int extent = table.rows().stream().mapToInt(CsvRow::extent).max().orElseThrow();
        List<String> found = ColumnNames.of(
                hasHeader
                        ? first.cells().subList(0, Math.min(first.cells().size(), extent))
                        : Collections.nCopies(first.cells().size(), ""));
        boolean renamed = declared.complete() && !(hasHeader && hasDeclaredNames(first));
        if (renamed && hasHeader && found.size() != declared.fields().size()) {
            throw first.place()
                    .invalid("the header has %d names, and the option columns %d. To declare only some, use types."
                            .formatted(found.size(), declared.fields().size()));
        }
        return Optional.of(
                new CsvFile(table.delimiter(), first, hasHeader, renamed ? Field.names(declared.fields()) : found));
    }

    private boolean isHeader(CsvRow first) {
        Optional<String> value = firstValue(first);
        if (declared.complete()) {
            return hasDeclaredNames(first) || (value.isEmpty() && isOtherHeader(first));
        }
        if (value.isPresent()) {
            throw first.place()
                    .invalid(
                            "%s looks like a value, not a column name. Set header = false if the file has no header, header = true if this is it, or skip if it comes later."
                                    .formatted(ValueText.quote(value.get())));
        }
        return true;
    }

    private boolean hasDeclaredNames(CsvRow row) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        row.cells().forEach(cell -> names.add(cell.strip()));
        return names.containsAll(Field.names(declared.fields()));
    }

    /** Words in every column that is declared to hold numbers make a header, if there are such columns. */
    private boolean isOtherHeader(CsvRow row) {
        List<Field> fields = declared.fields();
        List<String> cells = IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).type().isNumeric())
                .mapToObj(row::cell)
                .toList();
        if (cells.isEmpty()
                || !cells.stream().allMatch(cell -> !options.isNull(cell) && Character.isLetter(cell.codePointAt(0)))) {
            throw row.place().invalid("this could be a header or a row. Set header = true or header = false.");
        }
        return true;
    }

    /** Reads the line {@code sep=;} with which spreadsheets are told the delimiter. */
    private @Nullable Character announcedDelimiter() {
        try (CsvRecords records = CsvRecords.open(file, options.text().encoding(), ',', 0)) {
            CsvRow row = records.next();
            if (row == null || row.line() != 1) {
                return null;
            }
            String text = String.join(",", row.cells());
            // The parser has taken a tab for padding.
            Matcher matcher = SEPARATOR_LINE.matcher(text.equalsIgnoreCase("sep=") ? text + "\t" : text);
            return matcher.matches() ? matcher.group(1).charAt(0) : null;
        } catch (TarnException e) {
            rethrowUnlessMalformed(e);
            return null;
        }
    }

    private Sample bestSample(int skip) {
        Sample best = null;
        for (int i = 0; i < DELIMITERS.length(); i++) {
            try {
                Sample sample = sample(DELIMITERS.charAt(i), skip);
                if (sample.score() > (best == null ? 0 : best.score())) {
                    best = sample;
                }
            } catch (TarnException e) {
                rethrowUnlessMalformed(e);
            }
        }
        return best != null ? best : sample(',', skip);
    }

    /** Text is often malformed under a delimiter that is not its own. */
    private static void rethrowUnlessMalformed(TarnException failure) {
        if (failure.kind() != ErrorKind.INVALID_DATA) {
            throw failure;
        }
    }

    private Sample sample(char delimiter, int skip) {
        List<CsvRow> rows = new ArrayList<>();
        try (CsvRecords records = CsvRecords.open(file, options.text().encoding(), delimiter, skip)) {
            for (CsvRow row = records.next(); row != null; row = records.next()) {
                rows.add(row);
                if (rows.size() == SAMPLE_ROWS || (rows.size() > 1 && records.bytesRead() > SAMPLE_BYTES)) {
                    break;
                }
            }
        } catch (TarnException e) {
            // The rows before a bad one are sample enough. It is reported when the whole file is read.
            if (rows.isEmpty() || (e.kind() != ErrorKind.INVALID_DATA && e.kind() != ErrorKind.LIMIT_EXCEEDED)) {
                throw e;
            }
        }
        boolean mayHaveTitle = !rows.isEmpty() && options.skip() == null && !Objects.equals(options.header(), false);
        return new Sample(delimiter, rows.subList(mayHaveTitle ? titleRows(rows) : 0, rows.size()));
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
                || firstValue(header).isPresent()) {
            return 0;
        }
        boolean gap = header.line() > rows.get(above - 1).line() + 1;
        int mostFilled = gap ? header.filled() - 1 : header.filled() / 2;
        boolean sparse =
                rows.subList(0, above).stream().allMatch(row -> !row.cell(0).isEmpty() && row.filled() <= mostFilled);
        return sparse && (gap || firstValue(rows.get(above + 1)).isPresent()) ? above : 0;
    }

    private static Optional<String> firstValue(CsvRow row) {
        return row.cells().stream()
                .filter(cell ->
                        VALUE.matcher(cell).matches() && !YEAR.matcher(cell).matches())
                .findFirst();
    }

    /** The first rows of the table under one delimiter. */
    private record Sample(char delimiter, List<CsvRow> rows) {
        long score() {
            int width = rows.isEmpty() ? 0 : rows.get(0).cells().size();
            return width < 2
                    ? 0
                    : rows.stream().filter(row -> row.cells().size() == width).count();
        }
    }
}
