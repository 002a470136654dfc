package dev.tarn.internal.storage.format.text;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.failure.Suggestions;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The options of a table function or of COPY, as they were typed. */
public final class NamedOptions {
    private final String owner;
    private final Map<String, String> texts = new HashMap<>();

    /** Refuses any name, in whatever case, that is not {@code known}. */
    public NamedOptions(String owner, List<String> known, Map<String, String> given) {
        this.owner = owner;
        given.forEach((name, text) -> {
            if (!known.contains(name.toLowerCase(Locale.ROOT))) {
                throw new TarnException(
                        ErrorKind.INVALID_STATEMENT,
                        "%s has no option '%s'.%s It takes %s."
                                .formatted(owner, name, Suggestions.didYouMean(name, known), String.join(", ", known)));
            }
            texts.put(name.toLowerCase(Locale.ROOT), text);
        });
    }

    /** Returns an option's value if it was given, and refuses a text for which {@code parser} returns null. */
    public <T> Optional<T> get(String name, Function<String, @Nullable T> parser, String expected) {
        String text = texts.get(name);
        if (text == null) {
            return Optional.empty();
        }
        T value = parser.apply(text);
        if (value == null) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "The %s option %s cannot be '%s': it takes %s.".formatted(owner, name, text, expected));
        }
        return Optional.of(value);
    }

    public Optional<String> text(String name) {
        return Optional.ofNullable(texts.get(name));
    }

    public Optional<Boolean> flag(String name) {
        return get(name, NamedOptions::parseFlag, "true or false");
    }

    private static @Nullable Boolean parseFlag(String text) {
        return text.matches("[01]") ? Boolean.valueOf(text.equals("1")) : CellReader.parseBoolean(text);
    }

    /** Returns what separates the cells of a CSV file. */
    public Optional<Character> delimiter(String name) {
        return get(name, NamedOptions::parseDelimiter, "one character other than a quote or a line end");
    }

    private static @Nullable Character parseDelimiter(String text) {
        if (text.equals("\\t")) {
            return '\t';
        }
        return text.length() == 1 && !"\"\r\n".contains(text) ? text.charAt(0) : null;
    }
}
