package dev.tarn.internal.settings;

import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a job's {@code WITH (…)} says.
 *
 * @param after the jobs that it depends on
 * @param compensate zero for none
 */
public record JobOptions(
        Misfire misfire,
        List<String> after,
        Duration delay,
        Duration compensate,
        @Nullable String tickColumn,
        int retries,
        Duration retryDelay,
        Duration timeout) {
    private static final List<String> NAMES =
            List.of("misfire", "after", "delay", "compensate", "tick_column", "retries", "retry_delay", "timeout");
    private static final int MOST_RETRIES = 1000;

    /** What happens to the ticks that fall due during a run. */
    public enum Misfire {
        SERIAL,
        PARALLEL,
        SKIP
    }

    /** An empty value stands for the default. */
    public static JobOptions parse(Map<String, String> given) {
        Map<String, SettingText> texts = new HashMap<>();
        given.forEach((name, value) -> texts.put(Settings.known(name, NAMES), new SettingText(name, value.strip())));
        Function<String, Optional<SettingText>> text = name -> Optional.ofNullable(texts.get(name))
                .filter(value -> !value.text().isEmpty());
        return new JobOptions(
                text.apply("misfire").map(JobOptions::misfire).orElse(Misfire.SERIAL),
                text.apply("after")
                        .map(value ->
                                List.of(value.text().toLowerCase(Locale.ROOT).split("\\s*,\\s*", -1)))
                        .orElse(List.of()),
                text.apply("delay").map(SettingText::durationOrZero).orElse(Duration.ZERO),
                text.apply("compensate").map(SettingText::durationOrZero).orElse(Duration.ZERO),
                text.apply("tick_column").map(SettingText::text).orElse(null),
                text.apply("retries")
                        .map(value -> value.countOrZero(MOST_RETRIES))
                        .orElse(3),
                text.apply("retry_delay").map(SettingText::duration).orElse(Duration.ofSeconds(1)),
                text.apply("timeout").map(SettingText::durationOrZero).orElse(Duration.ZERO));
    }

    private static Misfire misfire(SettingText value) {
        return Arrays.stream(Misfire.values())
                .filter(policy -> policy.name().equalsIgnoreCase(value.text()))
                .findFirst()
                .orElseThrow(() -> value.invalid("serial, parallel or skip."));
    }
}
