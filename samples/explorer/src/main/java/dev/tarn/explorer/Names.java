package dev.tarn.explorer;

import org.jspecify.annotations.Nullable;

/** What the tables and columns of a log are called. Where the time or the type of an event is null, a usual name is looked for. */
public record Names(
        String logTable,
        String deviceTable,
        String userColumn,
        String deviceColumn,
        @Nullable String timeColumn,
        @Nullable String eventColumn) {
    public static final Names USUAL = new Names("logs.app_log", "logs.user_device", "user_id", "device_id", null, null);
}
