package dev.tarn.internal.settings;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.s3.S3Access;
import dev.tarn.internal.vector.failure.Suggestions;
import dev.tarn.internal.vector.scan.Shortcut;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * An engine's settings, checked and with defaults filled in. Sizes are in bytes.
 *
 * @param cacheDir where the block cache keeps its disk tier, or null for none
 * @param maintenanceInterval null for no maintenance in the background
 * @param shortcuts the shortcuts that are switched on
 */
public record Settings(
        int threads,
        long memoryLimit,
        long cacheMemory,
        @Nullable Path cacheDir,
        long cacheDisk,
        Path spillDir,
        boolean queryCache,
        ZoneId timeZone,
        boolean readOnly,
        @Nullable Duration maintenanceInterval,
        boolean holdSnapshots,
        Duration maxStaleness,
        Remote remote,
        Set<Shortcut> shortcuts) {
    /** Where else than on local disk the warehouse and its standby are. */
    public record Remote(
            @Nullable URI s3Endpoint,
            @Nullable String standby,
            @Nullable String standbyS3Endpoint) {}

    public static final List<String> NAMES = List.of(
            "threads",
            "memory_limit",
            "cache_memory",
            "cache_dir",
            "cache_disk",
            "spill_dir",
            "query_cache",
            "time_zone",
            "read_only",
            "maintenance_interval",
            "hold_snapshots",
            "max_staleness",
            "s3_endpoint",
            "standby",
            "standby_s3_endpoint",
            "disable");

    private static final int MOST_THREADS = 1024;
    private static final long LEAST_MEMORY = 1L << 20;
    private static final long DEFAULT_MEMORY = 1L << 30;
    private static final long DEFAULT_DISK = 10L << 30;

    private static final SettingText DEFAULT_INTERVAL = new SettingText("maintenance_interval", "10s");

    /** Reads settings from text. Names ignore case. */
    public static Settings parse(Map<String, String> given) {
        Map<String, SettingText> texts = new HashMap<>();
        given.forEach((name, value) -> texts.put(known(name), new SettingText(known(name), value.strip())));
        Function<String, Optional<SettingText>> text = name -> Optional.ofNullable(texts.get(name));

        long memoryLimit = text.apply("memory_limit")
                .map(value -> value.size(LEAST_MEMORY))
                .orElse(DEFAULT_MEMORY);
        SettingText interval = text.apply("maintenance_interval").orElse(DEFAULT_INTERVAL);
        return new Settings(
                text.apply("threads")
                        .map(value -> value.count(MOST_THREADS))
                        .orElse(Runtime.getRuntime().availableProcessors()),
                memoryLimit,
                text.apply("cache_memory").map(value -> value.size(0)).orElse(memoryLimit),
                text.apply("cache_dir").map(SettingText::path).orElse(null),
                text.apply("cache_disk").map(value -> value.size(0)).orElse(DEFAULT_DISK),
                text.apply("spill_dir").map(SettingText::path).orElse(Path.of(System.getProperty("java.io.tmpdir"))),
                text.apply("query_cache").map(SettingText::flag).orElse(true),
                text.apply("time_zone").map(SettingText::zone).orElse(ZoneId.systemDefault()),
                text.apply("read_only").map(SettingText::flag).orElse(false),
                interval.text().equalsIgnoreCase("off") ? null : interval.duration(),
                text.apply("hold_snapshots").map(SettingText::flag).orElse(false),
                text.apply("max_staleness").map(SettingText::durationOrZero).orElse(Duration.ZERO),
                new Remote(
                        text.apply("s3_endpoint")
                                .map(SettingText::text)
                                .map(S3Access::endpointOf)
                                .orElse(null),
                        text.apply("standby").map(SettingText::text).orElse(null),
                        text.apply("standby_s3_endpoint")
                                .map(value -> S3Access.endpointOf(value.text()).toString())
                                .orElse(null)),
                Collections.unmodifiableSet(EnumSet.complementOf(
                        text.apply("disable").map(SettingText::shortcuts).orElse(EnumSet.noneOf(Shortcut.class)))));
    }

    /**
     * Returns these settings with one of a session's own changed.
     *
     * @param value null to take that of {@code engine}
     */
    public Settings with(String name, @Nullable String value, Settings engine) {
        String setting = known(name);
        if (!ofSession().containsKey(setting)) {
            throw new TarnException(
                    ErrorKind.INVALID_SETTING,
                    "Setting %s holds for the whole engine, so give it when opening the warehouse. A session can set %s."
                            .formatted(setting, String.join(", ", ofSession().keySet())));
        }
        Settings given = value == null ? engine : parse(Map.of(setting, value));
        return new Settings(
                threads,
                memoryLimit,
                cacheMemory,
                cacheDir,
                cacheDisk,
                spillDir,
                setting.equals("query_cache") ? given.queryCache : queryCache,
                setting.equals("time_zone") ? given.timeZone : timeZone,
                readOnly,
                maintenanceInterval,
                setting.equals("hold_snapshots") ? given.holdSnapshots : holdSnapshots,
                setting.equals("max_staleness") ? given.maxStaleness : maxStaleness,
                remote,
                setting.equals("disable") ? given.shortcuts : shortcuts);
    }

    /** Returns the settings that a session may change, with their values as text. */
    public Map<String, String> ofSession() {
        String disabled = Shortcut.all().stream()
                .filter(shortcut -> !shortcuts.contains(shortcut))
                .map(shortcut -> shortcut.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(","));
        return new TreeMap<>(Map.of(
                "time_zone",
                timeZone.getId(),
                "disable",
                disabled,
                "hold_snapshots",
                Boolean.toString(holdSnapshots),
                "query_cache",
                Boolean.toString(queryCache),
                "max_staleness",
                maxStaleness.toMillis() + "ms"));
    }

    /** Refuses something that writes, such as {@code INSERT}, if the engine only reads. */
    public void checkWritable(String action) {
        if (readOnly) {
            throw new TarnException(
                    ErrorKind.READ_ONLY, action + " is refused, because the warehouse was opened with read_only=true");
        }
    }

    private static String known(String name) {
        return known(name, NAMES);
    }

    static String known(String name, List<String> names) {
        String lower = name.strip().toLowerCase(Locale.ROOT);
        if (!names.contains(lower)) {
            throw new TarnException(
                    ErrorKind.INVALID_SETTING,
                    "Unknown setting '%s'.%s The settings are %s."
                            .formatted(name, Suggestions.didYouMean(name, names), String.join(", ", names)));
        }
        return lower;
    }
}
