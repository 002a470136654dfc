package dev.tarn.internal.storage.csv;

import dev.tarn.internal.storage.text.NamedOptions;
import dev.tarn.internal.storage.text.NumberSpelling;
import dev.tarn.internal.storage.text.TextOptions;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The named arguments of {@code read_csv}. Null means "work it out".
 *
 * @param skip how many lines come before the table
 * @param nullText a second spelling of NULL, beside the empty cell
 */
record CsvOptions(
        @Nullable Character delimiter,
        @Nullable Boolean header,
        @Nullable Integer skip,
        boolean allVarchar,
        @Nullable NumberSpelling numberSpelling,
        String nullText,
        TextOptions text) {
    private static final List<String> NAMES = Stream.concat(
                    Stream.of("delim", "header", "skip", "all_varchar", "decimal_separator", "nullstr"),
                    TextOptions.NAMES.stream())
            .toList();

    static CsvOptions parse(Map<String, String> given) {
        NamedOptions options = new NamedOptions(CsvTable.FUNCTION, NAMES, given);
        return new CsvOptions(
                options.delimiter("delim").orElse(null),
                options.flag("header").orElse(null),
                options.get("skip", CsvOptions::count, "a number of lines").orElse(null),
                options.flag("all_varchar").orElse(false),
                options.get("decimal_separator", NumberSpelling::withSeparator, "'.' or ','")
                        .orElse(null),
                options.text("nullstr").orElse(""),
                TextOptions.of(options));
    }

    private static @Nullable Integer count(String text) {
        return text.matches("[0-9]{1,9}") ? Integer.valueOf(text) : null;
    }

    boolean isNull(String cell) {
        return cell.isEmpty() || cell.equals(nullText);
    }
}
