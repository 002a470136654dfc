package dev.tarn.explorer;

import dev.tarn.Result;
import dev.tarn.ResultColumn;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A log's tables and columns, found to exist. A name reaches SQL only from here, and quoted.
 *
 * @param deviceFacts columns of the device table that are worth showing beside an id
 * @param textColumns those of the log, by which events can be told apart
 */
record Layout(
        String log,
        String devices,
        String user,
        String device,
        ResultColumn time,
        String event,
        List<String> deviceFacts,
        List<String> textColumns) {
    private static final List<String> USUAL_TIMES = List.of("event_time", "ts", "time", "timestamp");
    private static final List<String> USUAL_EVENTS = List.of("event_name", "event_type", "event");
    private static final Set<String> USUAL_FACTS = Set.of("os", "platform", "model", "device_model");

    static Layout of(Tarn tarn, Names names) {
        List<ResultColumn> log = columnsOf(tarn, names.logTable());
        List<ResultColumn> devices = columnsOf(tarn, names.deviceTable());
        find(devices, names.deviceColumn(), List.of(), names.deviceTable(), "--device-column");
        ResultColumn time = find(log, names.timeColumn(), USUAL_TIMES, names.logTable(), "--time-column");
        if (!time.type().startsWith("TIMESTAMP") && !time.type().equals("BIGINT")) {
            throw new TarnException(
                    ErrorKind.INVALID_SETTING,
                    "The time column '%s' is %s. It must be a TIMESTAMP, or a BIGINT of epoch milliseconds."
                            .formatted(time.name(), time.type()));
        }
        return new Layout(
                quoteTable(names.logTable()),
                quoteTable(names.deviceTable()),
                find(devices, names.userColumn(), List.of(), names.deviceTable(), "--user-column")
                        .name(),
                find(log, names.deviceColumn(), List.of(), names.logTable(), "--device-column")
                        .name(),
                time,
                find(log, names.eventColumn(), USUAL_EVENTS, names.logTable(), "--event-column")
                        .name(),
                devices.stream()
                        .map(ResultColumn::name)
                        .filter(USUAL_FACTS::contains)
                        .toList(),
                log.stream()
                        .filter(column -> column.javaClass() == String.class)
                        .map(ResultColumn::name)
                        .toList());
    }

    private static List<ResultColumn> columnsOf(Tarn tarn, String table) {
        try (Result none = tarn.query("SELECT * FROM " + quoteTable(table) + " LIMIT 0")) {
            return none.columns();
        }
    }

    private static ResultColumn find(
            List<ResultColumn> columns, @Nullable String given, List<String> usual, String table, String option) {
        List<String> wanted = given == null ? usual : List.of(given);
        return wanted.stream()
                .flatMap(name -> columns.stream().filter(column -> column.name().equalsIgnoreCase(name)))
                .findFirst()
                .orElseThrow(() -> new TarnException(
                        ErrorKind.NOT_FOUND,
                        "%s has no column '%s'. Give %s one of: %s."
                                .formatted(
                                        table,
                                        String.join("' or '", wanted),
                                        option,
                                        columns.stream().map(ResultColumn::name).collect(Collectors.joining(", ")))));
    }

    private static String quoteTable(String table) {
        return Arrays.stream(table.split("\\.", -1)).map(Layout::quote).collect(Collectors.joining("."));
    }

    static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Returns the time of an event as a TIMESTAMP. */
    String timestamp() {
        return countsMillis() ? "epoch_ms(" + quote(time.name()) + ")" : quote(time.name());
    }

    /** Returns a TIMESTAMP parameter in the terms of the time column, which must stay bare for pruning. */
    String timeParameter() {
        return countsMillis() ? "epoch_ms(?)" : "?";
    }

    boolean countsMillis() {
        return time.javaClass() == Long.class;
    }

    /** Returns the column that a request names, or else the type of an event. */
    String step(@Nullable String asked) {
        if (asked != null && !asked.equals(event) && !textColumns.contains(asked)) {
            throw new TarnException(ErrorKind.NOT_FOUND, "The log has no text column '%s'.".formatted(asked));
        }
        return quote(asked == null ? event : asked);
    }
}
