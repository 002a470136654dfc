package dev.tarn.explorer;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the tables and columns of a log are called. For one that is null or empty, a usual name is looked for.
 *
 * @param textColumn the one that is searched for words
 * @param facetColumns those whose commonest values are shown beside a search
 */
public record Names(
        String logTable,
        String deviceTable,
        String userColumn,
        String deviceColumn,
        @Nullable String timeColumn,
        @Nullable String eventColumn,
        @Nullable String textColumn,
        List<String> facetColumns) {
    public static final Names USUAL =
            new Names("logs.app_log", "logs.user_device", "user_id", "device_id", null, null, null, List.of());

    public Names {
        facetColumns = List.copyOf(facetColumns);
    }
}
