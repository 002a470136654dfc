package dev.tarn.explorer;

import dev.tarn.Page;
import dev.tarn.Profile;
import dev.tarn.Result;
import dev.tarn.ResultColumn;
import dev.tarn.Row;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the page gets for a query. Values are text, since JavaScript would round a BIGINT; an array is a list of texts.
 *
 * @param next the token of the following page
 */
record Answer(
        String sql,
        List<String> parameters,
        List<String> columns,
        List<List<@Nullable Object>> rows,
        @Nullable String next,
        Cost cost) {
    static final int PAGE_ROWS = 25;

    /** More would stall the browser, and fewer than all would give wrong figures. */
    private static final int MOST_ROWS = 100_000;

    /** The time taken, and how much of the tables was needed. */
    record Cost(double millis, long filesOpened, long files, long bytesRead, long bytes) {
        static Cost of(Profile profile) {
            List<Profile.Scan> scans = profile.scans();
            return new Cost(
                    profile.elapsed().toNanos() / 1e6,
                    scans.stream().mapToLong(Profile.Scan::filesOpened).sum(),
                    scans.stream().mapToLong(scan -> scan.files().total()).sum(),
                    scans.stream()
                            .mapToLong(scan -> scan.bytesFromMemory() + scan.bytesFromDisk() + scan.bytesFromSource())
                            .sum(),
                    scans.stream().mapToLong(Profile.Scan::tableBytes).sum());
        }

        /** Adds an earlier query of the log. If both opened files, they are taken to be the same ones. */
        Cost after(Cost earlier) {
            return new Cost(
                    millis + earlier.millis,
                    Math.max(filesOpened, earlier.filesOpened),
                    Math.max(files, earlier.files),
                    bytesRead + earlier.bytesRead,
                    Math.max(bytes, earlier.bytes));
        }
    }

    static Answer page(Tarn tarn, String sql, List<Object> parameters, @Nullable String token) {
        Page page = tarn.page(sql, PAGE_ROWS, token, parameters.toArray());
        return of(sql, parameters, page.columns(), page.rows(), page.nextToken().orElse(null), Cost.of(page.profile()));
    }

    static Answer whole(Tarn tarn, String sql, List<Object> parameters) {
        try (Result result = tarn.query(sql, parameters.toArray())) {
            List<Row> rows = result.stream().limit(MOST_ROWS + 1).toList();
            if (rows.size() > MOST_ROWS) {
                throw new TarnException(
                        ErrorKind.LIMIT_EXCEEDED,
                        "That is over 100,000 figures, too many to draw. Choose a shorter period, a longer unit of time or a column with fewer values.");
            }
            return of(sql, parameters, result.columns(), rows, null, Cost.of(result.profile()));
        }
    }

    static Answer of(
            String sql,
            List<Object> parameters,
            List<ResultColumn> columns,
            List<Row> rows,
            @Nullable String next,
            Cost cost) {
        return new Answer(
                sql,
                parameters.stream().map(String::valueOf).toList(),
                columns.stream().map(ResultColumn::name).toList(),
                rows.stream().map(Answer::cells).toList(),
                next,
                cost);
    }

    private static List<@Nullable Object> cells(Row row) {
        return IntStream.range(0, row.size())
                .<@Nullable Object>mapToObj(column -> row.get(column) instanceof List<?> items
                        ? items.stream().map(String::valueOf).toList()
                        : row.getString(column))
                .toList();
    }
}
