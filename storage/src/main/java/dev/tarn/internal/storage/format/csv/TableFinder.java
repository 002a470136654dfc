package dev.tarn.internal.storage.format.csv;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.format.text.ColumnNames;
import dev.tarn.internal.storage.format.text.CsvLine;
import dev.tarn.internal.storage.format.text.Place;
import dev.tarn.internal.storage.format.text.TextInput;
import dev.tarn.internal.storage.io.resolve.InputFile;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.cast.ValueText;
import dev.tarn.internal.vector.table.DeclaredColumns;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * Finds the delimiter and the header from a file's first rows.
 *
 * <p>Each delimiter is tried, and the one under which most rows are as wide as the header wins. Lines above the header are passed over only when they are plainly a title: otherwise the first row is the header, and the first row that does not fit it is reported.
 */
final class TableFinder {

    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)sep=([^\"\r\n])[\r\n]?");

    private final InputFile file;
    private final CsvOptions options;
    private final DeclaredColumns declared;

    private TableFinder(InputFile file, CsvOptions options, DeclaredColumns declared) {
        this.declared = declared;
        this.file = file;
        this.options = options;
    }

    /** Returns nothing for a file without rows. */
    static Optional<CsvFile> find(InputFile file, CsvOptions options, DeclaredColumns declared) {
        return new TableFinder(file, options, declared).find();
    }

    private Optional<CsvFile> find() {
        Character announced = announcedDelimiter();
        Character known = options.delimiter() != null ? options.delimiter() : announced;
        int skip = Math.max(Objects.requireNonNullElse(options.skip(), 0), announced == null ? 0 : 1);
        Sample table = known != null ? sample(known, skip) : bestSample(skip);
        CsvRow first = table.first();
        if (first == null || (first.isEmpty() && !Objects.equals(options.header(), false))) {
            return Optional.empty();
        }
        if (!first.isEmpty()) {
            refuseLeadingComment(table.rows());
        }
        boolean hasHeader = options.header() != null ? options.header() : isHeader(first, table);
        // A delimiter at the end of every line makes no column.
        int extent = table.rows().stream().mapToInt(CsvRow::extent).max().orElse(0);
        List<String> found = ColumnNames.of(
                hasHeader
                        ? first.cells().subList(0, Math.min(first.cells().size(), extent))
                        : Collections.nCopies(first.cells().size(), ""));
        boolean renamed = declared.complete() && !(hasHeader && hasDeclaredNames(first));
        if (renamed && hasHeader) {
            checkRenaming(first, found);
        }
        return Optional.of(new CsvFile(
                file,
                table.dialect(),
                hasHeader || !table.titles().isEmpty() ? Math.toIntExact(first.line() - 1) : skip,
                first,
                hasHeader,
                renamed ? Field.names(declared.fields()) : found,
                options.comment() == null && table.titles().stream().anyMatch(CsvRow::looksLikeComment)));
    }

    /** Returns the first cell that is no name. Quotes make a name of it, unless the file has them around every cell. */
    private static Optional<String> firstValue(CsvRow first, Sample table) {
        Quoting quoting = new Quoting(table.dialect().delimiter(), first.cells().size(), first);
        table.rows().stream().skip(1).forEach(quoting::add);
        boolean quotesName = quoting.marksText()
                && table.rows().stream().anyMatch(row -> row.quoted().cardinality() < row.filled());
        return IntStream.range(0, first.cells().size())
                .filter(i -> Sample.isValue(first.cell(i)) && !(quotesName && quoting.isMarked(first, i)))
                .mapToObj(first::cell)
                .findFirst();
    }

    private boolean isHeader(CsvRow first, Sample table) {
        Optional<String> value = firstValue(first, table);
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

    /** The names that a header shares with the declaration must not be in other places. */
    private void checkRenaming(CsvRow header, List<String> found) {
        List<Field> fields = declared.fields();
        if (found.size() != fields.size()) {
            throw header.place()
                    .invalid("the header has %d names, and the option columns %d. To declare only some, use types."
                            .formatted(found.size(), fields.size()));
        }
        for (int i = 0; i < fields.size(); i++) {
            String name = found.get(i);
            if (!name.equalsIgnoreCase(fields.get(i).name())
                    && Field.names(fields).stream().anyMatch(name::equalsIgnoreCase)) {
                throw header.place()
                        .invalid(
                                "column %s would be read as %s, because the header lacks some names of the option columns and is matched by position. Correct the names, or set header = false and skip the header."
                                        .formatted(name, fields.get(i).name()));
            }
        }
    }

    /** A comment that is taken for the start of the table would make it one column of text, or give it the wrong names. */
    private void refuseLeadingComment(List<CsvRow> rows) {
        CsvRow first = rows.get(0);
        if (options.comment() != null || !first.looksLikeComment()) {
            return;
        }
        boolean aboveHeader = rows.size() > 1 && first.cell(0).startsWith("# ") && !Sample.hasValue(rows.get(1));
        if (first.cells().size() == 1 || aboveHeader) {
            throw first.place()
                    .invalid(ValueText.quote(first.cell(0)) + " looks like a comment. " + CsvFile.COMMENT_ADVICE);
        }
    }

    /** Reads the line {@code sep=;} with which spreadsheets are told the delimiter. */
    private @Nullable Character announcedDelimiter() {
        char[] start = new char["sep=;\n".length()];
        try (TextInput text = new TextInput(file, options.text().encoding())) {
            String opening = new String(start, 0, IOUtils.read(text, start));
            // UTF-16 without its mark is valid UTF-8, with a NUL beside each letter.
            if (opening.matches("(?s)(\0[^\0]\0|[^\0\"]\0[^\0]\0).*")) {
                throw TextInput.notText(new Place(file, 1), options.text().encoding());
            }
            Matcher matcher = SEPARATOR_LINE.matcher(opening);
            return matcher.matches() ? matcher.group(1).charAt(0) : null;
        } catch (IOException e) {
            throw TextInput.unreadable(file, e);
        }
    }

    private Sample bestSample(int skip) {
        Sample best = null;
        for (int i = 0; i < CsvLine.COMMON_DELIMITERS.length(); i++) {
            char delimiter = CsvLine.COMMON_DELIMITERS.charAt(i);
            try {
                Sample sample = options.dialects(delimiter).isEmpty() ? null : sample(delimiter, skip);
                if (sample != null && sample.isFlawless()) {
                    return sample;
                }
                if (sample != null && sample.score() > (best == null ? 0 : best.score())) {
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

    /** Another way to quote is taken only where the standard one cannot read the text, and it reads a regular table. */
    private Sample sample(char delimiter, int skip) {
        List<CsvDialect> dialects = options.dialects(delimiter);
        if (dialects.isEmpty()) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "The read_csv options delim, quote, escape and comment need a character each of their own.");
        }
        Sample standard = Sample.take(file, options, dialects.get(0), skip);
        if (standard.broken()) {
            for (CsvDialect other : dialects.subList(1, dialects.size())) {
                try {
                    Sample sample = Sample.take(file, options, other, skip);
                    if (sample.isRegular() && sample.score() > 0) {
                        return sample;
                    }
                } catch (TarnException e) {
                    rethrowUnlessMalformed(e);
                }
            }
        }
        return standard;
    }
}
