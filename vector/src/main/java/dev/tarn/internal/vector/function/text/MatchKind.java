package dev.tarn.internal.vector.function.text;

import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** How the terms of a query must occur in a text. */
public enum MatchKind {
    ANY,
    ALL,
    /** One after another. */
    PHRASE,
    /** As a phrase, whose last term need only begin a word. */
    PHRASE_PREFIX;

    /** Returns the name of its function, and of its operator. */
    public String function() {
        return "match_" + name().toLowerCase(Locale.ROOT);
    }

    public static Optional<MatchKind> ofFunction(String function) {
        return Stream.of(values())
                .filter(kind -> kind.function().equals(function))
                .findAny();
    }
}
