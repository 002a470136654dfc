package dev.tarn.explorer;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The parameters of a URL. Empty ones count as missing. */
final class Request {
    private static final int LAST_YEAR = 99_999;

    private final Map<String, List<String>> values = new HashMap<>();

    /** Either end may be open, and {@code to} is not part of it. */
    record Period(Optional<LocalDateTime> from, Optional<LocalDateTime> to) {}

    Request(@Nullable String rawQuery) {
        for (String pair : Objects.requireNonNullElse(rawQuery, "").split("&", -1)) {
            String[] sides = pair.split("=", 2);
            if (sides.length == 2 && !sides[1].isEmpty()) {
                values.computeIfAbsent(sides[0], name -> new ArrayList<>())
                        .add(URLDecoder.decode(sides[1], StandardCharsets.UTF_8));
            }
        }
    }

    List<String> all(String name) {
        return values.getOrDefault(name, List.of());
    }

    List<String> some(String name) {
        if (all(name).isEmpty()) {
            throw new TarnException(ErrorKind.INVALID_DATA, "Choose a %s first.".formatted(name));
        }
        return all(name);
    }

    @Nullable
    String text(String name) {
        return all(name).isEmpty() ? null : all(name).get(0);
    }

    /** Returns "" for one that is missing. */
    String stripped(String name) {
        return Objects.requireNonNullElse(text(name), "").strip();
    }

    int number(String name, int otherwise) {
        return parsed(name, Integer::valueOf, "a whole number").orElse(otherwise);
    }

    /** A date without a time stands for all of that day. */
    Period period() {
        Optional<LocalDateTime> from = time("from", LocalDate::atStartOfDay);
        Optional<LocalDateTime> to = time("to", day -> day.plusDays(1).atStartOfDay());
        if (from.isPresent() && to.isPresent() && !from.get().isBefore(to.get())) {
            throw new TarnException(ErrorKind.INVALID_DATA, "From must be before To.");
        }
        return new Period(from, to);
    }

    private Optional<LocalDateTime> time(String name, Function<LocalDate, LocalDateTime> ofDay) {
        return parsed(
                name,
                text -> {
                    String[] parts = text.strip().split("T| +", 2);
                    LocalDate day = LocalDate.parse(parts[0]);
                    if (Math.abs(day.getYear()) > LAST_YEAR) {
                        throw new DateTimeException("Beyond any timestamp");
                    }
                    return parts.length == 1 ? ofDay.apply(day) : day.atTime(LocalTime.parse(parts[1]));
                },
                "a time such as 2026-03-01 10:00, or a day");
    }

    private <T> Optional<T> parsed(String name, Function<String, T> parser, String expected) {
        try {
            return Optional.ofNullable(text(name)).map(parser);
        } catch (NumberFormatException | DateTimeException e) {
            throw new TarnException(ErrorKind.INVALID_DATA, "'%s' must be %s.".formatted(name, expected), e);
        }
    }
}
