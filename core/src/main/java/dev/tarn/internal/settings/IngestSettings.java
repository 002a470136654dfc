package dev.tarn.internal.settings;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The settings of one ingest, checked and with defaults filled in.
 *
 * @param formats how dates are spelled in JSON, under the names that {@code read_json} has for them
 */
public record IngestSettings(Duration freshness, long checkpointSize, Map<String, String> formats) {
    public static final IngestSettings DEFAULTS = new IngestSettings(Duration.ofSeconds(10), 8L << 30, Map.of());

    private static final List<String> NAMES = List.of("freshness", "checkpoint_size", "dateformat", "timestampformat");

    public IngestSettings with(String name, String value) {
        SettingText text = new SettingText(Settings.known(name, NAMES), value.strip());
        return switch (text.name()) {
            case "freshness" -> new IngestSettings(text.duration(), checkpointSize, formats);
            case "checkpoint_size" -> new IngestSettings(freshness, text.size(1), formats);
            default -> {
                Map<String, String> more = new HashMap<>(formats);
                more.put(text.name(), text.text());
                yield new IngestSettings(freshness, checkpointSize, more);
            }
        };
    }
}
