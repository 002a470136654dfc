package dev.tarn.internal.settings;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.failure.Suggestions;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.table.Shortcut;
import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A setting's value as it was typed, and the ways of reading it. */
public record SettingText(String name, String text) {
    private static final Pattern SIZE =
            Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?) *(?:([kmgt])(?:(i?)b)?|b)?", Pattern.CASE_INSENSITIVE);
    private static final Pattern COUNT = Pattern.compile("\\d{1,9}");
    private static final Pattern TIME = Pattern.compile("(\\d{1,9}(?:\\.\\d{1,9})?) *([a-zA-Z]+)");
    private static final Map<String, Duration> UNITS = Map.of(
            "ms",
            Duration.ofMillis(1),
            "s",
            Duration.ofSeconds(1),
            "sec",
            Duration.ofSeconds(1),
            "second",
            Duration.ofSeconds(1),
            "m",
            Duration.ofMinutes(1),
            "min",
            Duration.ofMinutes(1),
            "minute",
            Duration.ofMinutes(1),
            "h",
            Duration.ofHours(1),
            "hour",
            Duration.ofHours(1),
            "d",
            Duration.ofDays(1));
    private static final Pattern COMMA = Pattern.compile(",");

    int count(int most) {
        int count = COUNT.matcher(text).matches() ? Integer.parseInt(text) : 0;
        if (count < 1 || count > most) {
            throw invalid("a whole number from 1 to " + most + ".");
        }
        return count;
    }

    int countOrZero(int most) {
        return text.equals("0") ? 0 : count(most);
    }

    /** MB is a power of 1,000, and MiB of 1,024, as is a bare M, which is how the JVM's own flags read it. */
    long size(long least) {
        Matcher size = SIZE.matcher(text);
        if (!size.matches()) {
            throw invalid("a size such as 512MiB or 2GB.");
        }
        int power = size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2).toLowerCase(Locale.ROOT)) + 1;
        BigDecimal unit =
                BigDecimal.valueOf("".equals(size.group(3)) ? 1000 : 1024).pow(power);
        long bytes = new BigDecimal(size.group(1))
                .multiply(unit)
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .longValue();
        if (bytes < least) {
            throw invalid("at least " + ByteSizes.format(least) + ".");
        }
        return bytes;
    }

    /** Reads the likes of {@code 500ms} and {@code 2 min}, or what {@link Duration#toString} writes. */
    Duration duration() {
        Matcher time = TIME.matcher(text);
        Duration unit = time.matches()
                ? UNITS.get(time.group(2)
                        .toLowerCase(Locale.ROOT)
                        .replaceFirst("(?<=..)s$", "")
                        .replace("day", "d"))
                : null;
        try {
            Duration duration = unit == null
                    ? Duration.parse(text)
                    : Duration.ofMillis(new BigDecimal(time.group(1))
                            .multiply(BigDecimal.valueOf(unit.toMillis()))
                            .longValue());
            if (duration.compareTo(Duration.ofMillis(1)) < 0 || duration.toDays() > 365) {
                throw invalid("from a millisecond to a year.");
            }
            return duration;
        } catch (DateTimeException e) {
            throw invalid("a time such as 500ms, 10s or 5min.");
        }
    }

    public Duration durationOrZero() {
        return text.matches("(?i)0+ *(ms|s|min)?|PT0S|off") ? Duration.ZERO : duration();
    }

    boolean flag() {
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "on" -> true;
            case "false", "off" -> false;
            default -> throw invalid("true or false." + Suggestions.didYouMean(text, List.of("true", "false")));
        };
    }

    Path path() {
        if (text.isEmpty()) {
            throw invalid("the path of a directory.");
        }
        try {
            return Path.of(text);
        } catch (InvalidPathException e) {
            throw invalid("the path of a directory.");
        }
    }

    ZoneId zone() {
        try {
            return ZoneId.of(text);
        } catch (DateTimeException e) {
            throw invalid("a zone such as UTC, +08:00 or Asia/Shanghai."
                    + Suggestions.didYouMean(text, new TreeSet<>(ZoneId.getAvailableZoneIds())));
        }
    }

    /** Reads names parted by commas, of which {@code all} stands for every shortcut. */
    @SuppressWarnings("NonApiType")
    EnumSet<Shortcut> shortcuts() {
        List<String> known = Shortcut.all().stream()
                .map(shortcut -> shortcut.name().toLowerCase(Locale.ROOT))
                .toList();
        EnumSet<Shortcut> named = EnumSet.noneOf(Shortcut.class);
        for (String word : COMMA.splitAsStream(text.toLowerCase(Locale.ROOT))
                .map(String::strip)
                .toList()) {
            if (word.equals("all")) {
                named.addAll(Shortcut.all());
            } else if (known.contains(word)) {
                named.add(Shortcut.valueOf(word.toUpperCase(Locale.ROOT)));
            } else if (!word.isEmpty()) {
                throw invalid(
                        "'all', or some of " + String.join(", ", known) + "." + Suggestions.didYouMean(word, known));
            }
        }
        return named;
    }

    TarnException invalid(String expected) {
        return new TarnException(
                ErrorKind.INVALID_SETTING, "Setting %s cannot be '%s': it must be %s".formatted(name, text, expected));
    }
}
