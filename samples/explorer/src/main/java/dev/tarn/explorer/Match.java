package dev.tarn.explorer;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.util.Objects;
import java.util.stream.Stream;

/** How a line must hold the words. */
enum Match {
    ANY,
    ALL,
    PHRASE,
    PHRASE_PREFIX;

    static Match of(Request request) {
        String asked = Objects.requireNonNullElse(request.text("match"), "all");
        return Stream.of(values())
                .filter(match -> match.name().equalsIgnoreCase(asked))
                .findAny()
                .orElseThrow(() -> new TarnException(
                        ErrorKind.INVALID_DATA, "'match' must be any, all, phrase or phrase_prefix."));
    }

    String operator() {
        return "MATCH_" + name();
    }
}
