package dev.tarn.explorer;

import dev.tarn.Result;
import dev.tarn.ResultColumn;
import dev.tarn.Tarn;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A log's tables and columns, found to exist. A name reaches SQL only from here, and quoted.
 *
 * @param zone that of the times shown, or null if the log's have none
 * @param textColumns those of the log, by which events can be told apart
 */
record Layout(
        String log,
        ResultColumn time,
        @Nullable String zone,
        Part<Devices> devices,
        Part<String> device,
        Part<String> event,
        Part<SearchColumns> search,
        List<String> textColumns) {
    private static final List<String> USUAL_TIMES = List.of("event_time", "ts", "time", "timestamp");
    private static final List<String> USUAL_EVENTS = List.of("event_name", "event_type", "event");
    private static final Set<String> USUAL_FACTS = Set.of("os", "platform", "model", "device_model");

    /**
     * The table of each user's devices.
     *
     * @param facts columns that are worth showing beside an id
     */
    record Devices(String table, String user, List<String> facts) {
        static Devices of(Tarn tarn, Names names) {
            Table table = Table.of(tarn, names.deviceTable());
            table.find("column", names.deviceColumn(), List.of(), "--device-column");
            return new Devices(
                    table.quoted(),
                    table.find("column", names.userColumn(), List.of(), "--user-column")
                            .name(),
                    table.names().stream().filter(USUAL_FACTS::contains).toList());
        }
    }

    static Layout of(Tarn tarn, Names names) {
        Table log = Table.of(tarn, names.logTable());
        ResultColumn time = log.find("column", names.timeColumn(), USUAL_TIMES, "--time-column");
        if (!time.type().startsWith("TIMESTAMP") && !time.type().equals("BIGINT")) {
            throw new TarnException(
                    ErrorKind.INVALID_SETTING,
                    "The time column '%s' is %s. It must be a TIMESTAMP, or a BIGINT of epoch milliseconds."
                            .formatted(time.name(), time.type()));
        }
        Part<String> event = Part.find(
                names.eventColumn() != null,
                () -> log.find("column", names.eventColumn(), USUAL_EVENTS, "--event-column")
                        .name());
        return new Layout(
                log.quoted(),
                time,
                zoneOf(tarn, time),
                Part.find(
                        !names.deviceTable().equals(Names.USUAL.deviceTable())
                                || !names.userColumn().equals(Names.USUAL.userColumn()),
                        () -> Devices.of(tarn, names)),
                Part.find(
                        !names.deviceColumn().equals(Names.USUAL.deviceColumn()),
                        () -> log.find("column", names.deviceColumn(), List.of(), "--device-column")
                                .name()),
                event,
                Part.find(
                        names.textColumn() != null || !names.facetColumns().isEmpty(),
                        () -> SearchColumns.of(log, names, event.value())),
                log.only(column -> column.javaClass() == String.class).names());
    }

    private static @Nullable String zoneOf(Tarn tarn, ResultColumn time) {
        if (time.javaClass() != Instant.class) {
            return time.javaClass() == Long.class ? "UTC" : null;
        }
        try (Result settings = tarn.query("SET")) {
            return settings.stream()
                    .filter(setting -> "time_zone".equals(setting.getString("name")))
                    .findFirst()
                    .orElseThrow()
                    .getString("value");
        }
    }

    static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Returns the time of an event as a TIMESTAMP. */
    String timestamp() {
        return timestamp(quote(time.name()));
    }

    /** Does the same for any value in the terms of the time column. */
    String timestamp(String value) {
        return countsMillis() ? "epoch_ms(" + value + ")" : value;
    }

    /** Returns a TIMESTAMP parameter in the terms of the time column, which must stay bare for pruning. */
    String timeParameter() {
        return countsMillis() ? "epoch_ms(?)" : "?";
    }

    boolean timeIsInstant() {
        return time.javaClass() == Instant.class;
    }

    boolean countsMillis() {
        return time.javaClass() == Long.class;
    }

    /** Returns the column that a request names, or else the type of an event. */
    String step(@Nullable String asked) {
        if (asked != null && !textColumns.contains(asked) && !asked.equals(event.get())) {
            throw new TarnException(ErrorKind.NOT_FOUND, "The log has no text column '%s'.".formatted(asked));
        }
        return quote(asked == null ? event.get() : asked);
    }
}
