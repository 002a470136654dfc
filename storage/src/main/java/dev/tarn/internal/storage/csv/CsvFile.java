package dev.tarn.internal.storage.csv;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Where the table lies in one file.
 *
 * @param first the header or, without one, the first row
 * @param names the columns, unique whatever their case
 */
record CsvFile(char delimiter, CsvRow first, boolean hasHeader, List<String> names) {
    /** Names blank columns by position, and numbers repeated names, as DuckDB does. */
    static CsvFile of(char delimiter, CsvRow first, boolean hasHeader, int width) {
        Set<String> written = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        written.addAll(hasHeader ? first.cells() : List.of());
        Map<String, Integer> uses = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        List<String> names = new ArrayList<>();
        for (int i = 0; i < width; i++) {
            String base = hasHeader && !first.cell(i).isBlank() ? first.cell(i).strip() : "column" + i;
            String name = base;
            while (uses.containsKey(name) || (!name.equals(base) && written.contains(name))) {
                name = base + "_" + uses.merge(base, 1, Integer::sum);
            }
            uses.put(name, 0);
            names.add(name);
        }
        return new CsvFile(delimiter, first, hasHeader, List.copyOf(names));
    }

    Path path() {
        return first.file();
    }

    /** Opens the file at its first row of data. */
    CsvRecords open() {
        CsvRecords records = CsvRecords.open(path(), delimiter, Math.toIntExact(first.line() - 1));
        try {
            if (hasHeader && !first.equals(records.next())) {
                throw first.invalid("the header changed while the file was being read. Run the statement again.");
            }
            return records;
        } catch (RuntimeException e) {
            records.close();
            throw e;
        }
    }

    /** Returns the next row of data, which has a cell for each column and no value beyond; null at the end. */
    @Nullable
    CsvRow next(CsvRecords records) {
        CsvRow row = records.next();
        if (row == null || (row.cells().size() >= names.size() && row.extent() <= names.size())) {
            return row;
        }
        String problem = row.cells().size() < names.size()
                ? "the row ends with %s, before column %s"
                        .formatted(
                                CsvRow.quote(row.cell(row.cells().size() - 1)),
                                names.get(row.cells().size()))
                : "%s lies past the last column, %s"
                        .formatted(CsvRow.quote(row.cell(row.extent() - 1)), names.get(names.size() - 1));
        throw row.invalid(
                "%s: line %d has %d cells, and this one %d. Correct the row, or set delim or skip if the table was misjudged."
                        .formatted(
                                problem, first.line(), names.size(), row.cells().size()));
    }

    /** Returns where this file has each column of {@code model}. Files may order their columns differently. */
    int[] positionsOf(CsvFile model) {
        Map<String, Integer> unmatched = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : names) {
            unmatched.put(name, unmatched.size());
        }
        int[] positions = new int[model.names.size()];
        for (int i = 0; i < positions.length; i++) {
            Integer position = unmatched.remove(model.names.get(i));
            if (position == null) {
                throw first.invalid("column %s of %s is missing. Files read together need the same columns."
                        .formatted(model.names.get(i), model.path()));
            }
            positions[i] = position;
        }
        if (!unmatched.isEmpty()) {
            throw first.invalid("column %s is not in %s. Files read together need the same columns."
                    .formatted(unmatched.keySet().iterator().next(), model.path()));
        }
        return positions;
    }
}
