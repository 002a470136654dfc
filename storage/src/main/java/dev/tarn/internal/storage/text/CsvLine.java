package dev.tarn.internal.storage.text;

import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes records of CSV, in which NULL is an empty cell and the empty string is {@code ""}. */
public record CsvLine(char delimiter) {
    /** Returns the record without a line end. */
    public String format(List<? extends @Nullable String> cells) {
        StringJoiner line = new StringJoiner(String.valueOf(delimiter));
        for (String cell : cells) {
            line.add(cell == null ? "" : needsQuotes(cell) ? '"' + cell.replace("\"", "\"\"") + '"' : cell);
        }
        return line.toString();
    }

    /** Spaces at either end are quoted, since many readers drop them from a bare cell. */
    private boolean needsQuotes(String cell) {
        return cell.isEmpty()
                || cell.strip().length() < cell.length()
                || cell.chars().anyMatch(c -> c == delimiter || c == '"' || c == '\n' || c == '\r');
    }
}
