package dev.tarn.explorer;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.time.format.DateTimeParseException;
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
    private final Map<String, List<String>> values = new HashMap<>();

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

    int number(String name, int otherwise) {
        return parsed(name, Integer::valueOf, "a whole number").orElse(otherwise);
    }

    Optional<LocalDateTime> time(String name) {
        return parsed(name, LocalDateTime::parse, "a time such as 2026-03-01T10:00");
    }

    private <T> Optional<T> parsed(String name, Function<String, T> parser, String expected) {
        try {
            return Optional.ofNullable(text(name)).map(parser);
        } catch (NumberFormatException | DateTimeParseException e) {
            throw new TarnException(ErrorKind.INVALID_DATA, "'%s' must be %s.".formatted(name, expected), e);
        }
    }
}
