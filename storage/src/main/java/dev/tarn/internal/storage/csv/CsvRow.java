package dev.tarn.internal.storage.csv;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.nio.file.Path;
import java.util.List;

/** The cells of one record, and the line on which it starts, counted from 1. */
record CsvRow(Path file, long line, List<String> cells) {
    private static final int LONGEST_QUOTED = 60;

    /** Returns a cell, or an empty one past the end. */
    String cell(int index) {
        return index < cells.size() ? cells.get(index) : "";
    }

    /** Returns how many cells are not empty. */
    int filled() {
        return (int) cells.stream().filter(cell -> !cell.isEmpty()).count();
    }

    /** Returns the number of cells without the empty ones at the end. */
    int extent() {
        int extent = cells.size();
        while (extent > 0 && cells.get(extent - 1).isEmpty()) {
            extent--;
        }
        return extent;
    }

    TarnException invalid(String problem) {
        return failure(ErrorKind.INVALID_DATA, file, line, problem);
    }

    /** Returns an error about a cell; {@code problem} continues a sentence that starts with its value. */
    TarnException invalid(String column, String cell, String problem) {
        return new TarnException(
                ErrorKind.INVALID_DATA,
                "%s, line %d, column %s: %s %s".formatted(file, line, column, quote(cell), problem));
    }

    static TarnException failure(ErrorKind kind, Path file, long line, String problem) {
        return new TarnException(kind, "%s, line %d: %s".formatted(file, line, problem));
    }

    static String quote(String cell) {
        return "'" + (cell.length() > LONGEST_QUOTED ? cell.substring(0, LONGEST_QUOTED) + "..." : cell) + "'";
    }
}
