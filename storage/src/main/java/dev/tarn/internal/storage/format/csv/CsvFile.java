package dev.tarn.internal.storage.format.csv;

import dev.tarn.internal.storage.format.text.BadRow;
import dev.tarn.internal.storage.format.text.CsvLine;
import dev.tarn.internal.storage.format.text.Place;
import dev.tarn.internal.storage.io.resolve.InputFile;
import dev.tarn.internal.vector.expression.cast.ValueText;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Where the table lies in one file.
 *
 * @param skippedLines how many come before the table
 * @param first the header or, without one, the first row
 * @param names the columns, unique whatever their case
 * @param mayHaveComments whether lines that start with {@code #} were passed over as a title, so that later ones are in doubt
 */
record CsvFile(
        InputFile input,
        CsvDialect dialect,
        int skippedLines,
        CsvRow first,
        boolean hasHeader,
        List<String> names,
        boolean mayHaveComments) {
    static final String COMMENT_ADVICE = "Set comment = '#' to pass over such lines, or comment = '' if they are rows.";

    Quoting newQuoting() {
        return new Quoting(dialect.delimiter(), names.size(), hasHeader ? first : null);
    }

    /** Opens the file at its first row of data. */
    CsvRecords open(CsvOptions options) {
        Place start = first.place();
        CsvRecords records = CsvRecords.open(input, options.text().encoding(), dialect, skippedLines);
        try {
            if (hasHeader && !first.equals(records.next())) {
                throw start.invalid("the header changed while the file was being read. Run the statement again.");
            }
            return records;
        } catch (RuntimeException e) {
            records.close();
            throw e;
        }
    }

    /** Returns whether a row has a cell for each column, and no value beyond. */
    boolean fits(CsvRow row) {
        return row.cells().size() >= names.size() && row.extent() <= names.size();
    }

    BadRow misshapen(CsvRow row) {
        int cells = row.cells().size();
        String problem = cells < names.size()
                ? "the row ends with %s, before column %s"
                        .formatted(ValueText.quote(row.cell(cells - 1)), names.get(cells))
                : "%s lies past the last column, %s"
                        .formatted(ValueText.quote(row.cell(row.extent() - 1)), names.get(names.size() - 1));
        return BadRow.malformed(
                row.place(),
                "%s: it has %d cells, and the table that starts on line %d has %d. %s"
                        .formatted(
                                problem,
                                cells,
                                first.line(),
                                names.size(),
                                row.looksLikeComment()
                                        ? "If it is a comment, set comment = '#'."
                                        : "Correct the row, or set delim or skip if the table was misjudged."),
                text(row));
    }

    /** Returns a row with the quotes that it had. */
    String text(CsvRow row) {
        return IntStream.range(0, row.cells().size())
                .mapToObj(i -> row.isQuoted(i) ? CsvLine.quote(row.cell(i)) : row.cell(i))
                .collect(Collectors.joining(String.valueOf(dialect.delimiter())));
    }

    /** Returns where this file has each of the table's columns. Files may order their columns differently. */
    int[] positionsOf(List<String> table, boolean mayHaveOthers) {
        Map<String, Integer> unmatched = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : names) {
            unmatched.put(name, unmatched.size());
        }
        int[] positions = new int[table.size()];
        for (int i = 0; i < positions.length; i++) {
            Integer position = unmatched.remove(table.get(i));
            if (position == null) {
                throw first.place()
                        .invalid("column %s of the first file is missing. Files read together need the same columns."
                                .formatted(table.get(i)));
            }
            positions[i] = position;
        }
        if (!mayHaveOthers && !unmatched.isEmpty()) {
            throw first.place()
                    .invalid("column %s is not in the first file. Files read together need the same columns."
                            .formatted(unmatched.keySet().iterator().next()));
        }
        return positions;
    }
}
