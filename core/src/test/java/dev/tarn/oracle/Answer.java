package dev.tarn.oracle;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What an engine made of a query: its rows, or the reason why it gave none. */
public record Answer(
        List<List<@Nullable Object>> rows, @Nullable SQLException failure) {
    private static final int ROWS_SHOWN = 4;

    /** Runs a query and fetches all of it. */
    public static Answer of(Connection connection, String sql) {
        try (java.sql.Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<List<@Nullable Object>> rows = new ArrayList<>();
            while (result.next()) {
                rows.add(Cells.row(result));
            }
            return new Answer(rows, null);
        } catch (SQLException e) {
            return new Answer(List.of(), e);
        }
    }

    public boolean failed() {
        return failure != null;
    }

    /** Returns the same rows in an order that depends on their values alone. */
    public Answer sorted() {
        return new Answer(rows.stream().sorted(Cells::compareRows).toList(), failure);
    }

    /** Describes how Tarn's answer differs from this one, row by row. Two failures do not differ. */
    public Optional<String> difference(Answer tarn) {
        if (failed() || tarn.failed()) {
            return failed() == tarn.failed()
                    ? Optional.empty()
                    : Optional.of("DuckDB: %s%nTarn:   %s".formatted(from(0), tarn.from(0)));
        }
        int row = 0;
        while (row < rows.size() && row < tarn.rows.size() && Cells.same(rows.get(row), tarn.rows.get(row))) {
            row++;
        }
        return row == rows.size() && row == tarn.rows.size()
                ? Optional.empty()
                : Optional.of("DuckDB: %s%nTarn:   %s".formatted(from(row), tarn.from(row)));
    }

    @Override
    public String toString() {
        return from(0);
    }

    private String from(int row) {
        return failure != null
                ? "fails with "
                        + String.valueOf(failure.getMessage())
                                .lines()
                                .findFirst()
                                .orElse("")
                : "%d rows; from row %d: %s"
                        .formatted(rows.size(), row + 1, rows.subList(row, Math.min(rows.size(), row + ROWS_SHOWN)));
    }
}
