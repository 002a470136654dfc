package dev.tarn.internal.settings;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a workload group may use.
 *
 * @param share its part of the workers' time while groups compete
 * @param concurrency the statements that may run at once
 * @param queue the statements that may wait for that
 */
public record GroupSettings(int share, int threads, long memory, int concurrency, int queue) {
    public static final String QUERIES = "default";
    public static final String WRITES = "writes";
    public static final String JOBS = "jobs";

    private static final String PREFIX = "workload.";
    private static final Pattern NAME = Pattern.compile("workload\\.([a-z][a-z0-9_]{0,49})\\.([a-z]+)");
    private static final List<String> LIMITS = List.of("share", "threads", "memory", "concurrency", "queue");
    private static final int MOST = 1_000_000;

    /** Returns whether a name in lower case is that of a group's setting, and fails if it only looks like one. */
    static boolean isSetting(String name) {
        Matcher parts = NAME.matcher(name);
        if (name.startsWith(PREFIX) && !(parts.matches() && LIMITS.contains(parts.group(2)))) {
            throw new TarnException(
                    ErrorKind.INVALID_SETTING,
                    "Unknown setting '%s'. A group's settings are workload.<group>.<limit>, where the limit is one of %s."
                            .formatted(name, String.join(", ", LIMITS)));
        }
        return parts.matches();
    }

    /** Returns the three groups that always exist, and any that a setting names. */
    static Map<String, GroupSettings> parse(Map<String, SettingText> texts, int threads, long memory) {
        Set<String> names = new TreeSet<>(Set.of(QUERIES, WRITES, JOBS));
        texts.keySet().stream().map(NAME::matcher).filter(Matcher::matches).forEach(parts -> names.add(parts.group(1)));
        Map<String, GroupSettings> groups = new TreeMap<>();
        for (String name : names) {
            Function<String, Optional<SettingText>> text =
                    limit -> Optional.ofNullable(texts.get(PREFIX + name + "." + limit));
            groups.put(
                    name,
                    new GroupSettings(
                            text.apply("share").map(value -> value.count(1000)).orElse(1),
                            Math.min(
                                    threads,
                                    text.apply("threads")
                                            .map(value -> value.count(MOST))
                                            .orElse(threads)),
                            Math.min(
                                    memory,
                                    text.apply("memory")
                                            .map(value -> value.size(Settings.LEAST_MEMORY))
                                            .orElse(memory)),
                            text.apply("concurrency")
                                    .map(value -> value.count(MOST))
                                    .orElse(256),
                            text.apply("queue")
                                    .map(value -> value.countOrZero(MOST))
                                    .orElse(1024)));
        }
        return Collections.unmodifiableMap(groups);
    }
}
