package dev.tarn.explorer;

import dev.tarn.Profile;
import dev.tarn.ResultColumn;
import dev.tarn.Row;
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
    }

    static Answer of(
            String sql,
            List<Object> parameters,
            List<ResultColumn> columns,
            List<Row> rows,
            @Nullable String next,
            Profile profile) {
        return new Answer(
                sql,
                parameters.stream().map(String::valueOf).toList(),
                columns.stream().map(ResultColumn::name).toList(),
                rows.stream().map(Answer::cells).toList(),
                next,
                Cost.of(profile));
    }

    private static List<@Nullable Object> cells(Row row) {
        return IntStream.range(0, row.size())
                .<@Nullable Object>mapToObj(column -> row.get(column) instanceof List<?> items
                        ? items.stream().map(String::valueOf).toList()
                        : row.getString(column))
                .toList();
    }
}
