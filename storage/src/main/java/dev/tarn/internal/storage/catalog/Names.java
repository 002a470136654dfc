package dev.tarn.internal.storage.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.util.List;
import java.util.Optional;

/** The names of databases and tables, which are also the names of directories. */
public final class Names {
    /** File systems allow 255, and a database's directory has a suffix. */
    private static final int MOST_BYTES = 250;

    private static final String FORBIDDEN = "/\\:*?\"<>|$.";

    private Names() {}

    /** Refuses a name that could leave the warehouse, or that other engines would read as something else. */
    public static void checkNew(String kind, String name) {
        if (!isValid(name)) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "'%s' cannot name a %s: a name has 1 to %d bytes, no space at either end, and none of %s"
                            .formatted(name, kind, MOST_BYTES, FORBIDDEN));
        }
    }

    /** Returns the existing name that was meant: the same spelling, or else the only one that differs in case alone. */
    public static Optional<String> match(String typed, List<String> existing) {
        if (existing.contains(typed)) {
            return Optional.of(typed);
        }
        List<String> matches =
                existing.stream().filter(typed::equalsIgnoreCase).sorted().toList();
        if (matches.size() > 1) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "'%s' could mean %s. Spell it exactly.".formatted(typed, String.join(" or ", matches)));
        }
        return matches.stream().findFirst();
    }

    public static boolean isValid(String name) {
        return !name.isBlank()
                && name.equals(name.strip())
                && name.getBytes(UTF_8).length <= MOST_BYTES
                && name.chars().noneMatch(c -> Character.isISOControl(c) || FORBIDDEN.indexOf(c) >= 0);
    }
}
