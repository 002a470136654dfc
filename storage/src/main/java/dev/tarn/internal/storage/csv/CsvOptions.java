package dev.tarn.internal.storage.csv;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.failure.Suggestions;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The named arguments of {@code read_csv}. Null means "work it out".
 *
 * @param skip how many lines come before the table
 * @param timeSpellings the ways in which dates and timestamps may be written; the first that fits wins if {@code timesDeclared}
 * @param nullText a second spelling of NULL, beside the empty cell
 */
record CsvOptions(
        @Nullable Character delimiter,
        @Nullable Boolean header,
        @Nullable Integer skip,
        List<TimeSpelling> timeSpellings,
        boolean timesDeclared,
        boolean allVarchar,
        @Nullable NumberSpelling numberSpelling,
        String nullText) {
    private static final List<String> NAMES = List.of(
            "delim", "header", "skip", "dateformat", "timestampformat", "all_varchar", "decimal_separator", "nullstr");

    static CsvOptions parse(Map<String, String> given) {
        Map<String, String> options = new HashMap<>();
        given.forEach((name, value) -> {
            if (!NAMES.contains(name.toLowerCase(Locale.ROOT))) {
                throw new TarnException(
                        ErrorKind.INVALID_STATEMENT,
                        "read_csv has no option '%s'.%s Its options are %s."
                                .formatted(name, Suggestions.didYouMean(name, NAMES), String.join(", ", NAMES)));
            }
            options.put(name.toLowerCase(Locale.ROOT), value);
        });
        String formats =
                "a format with a year, a month and a day, such as '%d/%m/%Y', made of " + TimeSpelling.DIRECTIVES;
        List<TimeSpelling> declared = Stream.of(
                        option(options, "timestampformat", TimeSpelling::exactly, formats),
                        option(options, "dateformat", TimeSpelling::withOptionalTime, formats))
                .filter(Objects::nonNull)
                .toList();
        return new CsvOptions(
                option(options, "delim", CsvOptions::delimiter, "one character other than a quote or a line end"),
                option(options, "header", CellReader::parseBoolean, "true or false"),
                option(
                        options,
                        "skip",
                        text -> text.matches("[0-9]{1,9}") ? Integer.valueOf(text) : null,
                        "a number of lines"),
                declared.isEmpty()
                        ? TimeSpelling.COMMON
                        : Stream.concat(declared.stream(), Stream.of(TimeSpelling.ISO))
                                .toList(),
                !declared.isEmpty(),
                Objects.requireNonNullElse(
                        option(options, "all_varchar", CellReader::parseBoolean, "true or false"), false),
                option(options, "decimal_separator", NumberSpelling::withSeparator, "'.' or ','"),
                options.getOrDefault("nullstr", ""));
    }

    private static <T> @Nullable T option(
            Map<String, String> options, String name, Function<String, @Nullable T> parser, String expected) {
        String text = options.get(name);
        if (text == null) {
            return null;
        }
        T value = parser.apply(text);
        if (value == null) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "The read_csv option %s cannot be '%s': it takes %s.".formatted(name, text, expected));
        }
        return value;
    }

    private static @Nullable Character delimiter(String text) {
        if (text.equals("\\t")) {
            return '\t';
        }
        return text.length() == 1 && !"\"\r\n".contains(text) ? text.charAt(0) : null;
    }

    boolean isNull(String cell) {
        return cell.isEmpty() || cell.equals(nullText);
    }
}
