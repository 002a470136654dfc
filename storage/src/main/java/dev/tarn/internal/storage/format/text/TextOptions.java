package dev.tarn.internal.storage.format.text;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options that {@code read_csv} and {@code read_json} share.
 *
 * @param timeSpellings the ways in which dates and timestamps may be written; the first that fits wins if {@code timesDeclared}
 * @param epoch what a number counts in a column that is declared to hold timestamps, or null if it does not fit
 * @param hivePartitioning whether directories named {@code key=value} are columns, or null if that was not said
 * @param rejects the file in which to set bad rows aside, or null if they are errors
 */
public record TextOptions(
        Charset encoding,
        List<TimeSpelling> timeSpellings,
        boolean timesDeclared,
        @Nullable EpochUnit epoch,
        @Nullable Boolean hivePartitioning,
        @Nullable String rejects) {
    public static final String REJECTS_FILE = "rejects_file";
    public static final List<String> NAMES =
            List.of("columns", "types", "dateformat", "timestampformat", "encoding", "hive_partitioning", REJECTS_FILE);

    public static TextOptions of(NamedOptions options) {
        String formats =
                "a format with a year, a month and a day, such as '%d/%m/%Y', made of " + TimeSpelling.DIRECTIVES;
        Optional<EpochUnit> epoch = options.text("timestampformat").flatMap(EpochUnit::named);
        List<TimeSpelling> declared = Stream.of(
                        epoch.isPresent()
                                ? Optional.<TimeSpelling>empty()
                                : options.get(
                                        "timestampformat",
                                        TimeSpelling::exactly,
                                        "'epoch', 'epoch_ms', 'epoch_us', 'epoch_ns' or " + formats),
                        options.get("dateformat", TimeSpelling::withOptionalTime, formats))
                .flatMap(Optional::stream)
                .toList();
        return new TextOptions(
                options.get(
                                "encoding",
                                TextOptions::charset,
                                "a name such as 'utf-8', 'utf-16', 'windows-1252' or 'gbk'")
                        .orElse(StandardCharsets.UTF_8),
                declared.isEmpty()
                        ? TimeSpelling.COMMON
                        : Stream.concat(declared.stream(), Stream.of(TimeSpelling.ISO))
                                .toList(),
                !declared.isEmpty(),
                epoch.orElse(null),
                options.flag("hive_partitioning").orElse(null),
                options.text(REJECTS_FILE).orElse(null));
    }

    private static @Nullable Charset charset(String name) {
        try {
            return Charset.forName(name.replaceFirst("(?i)^latin-", "latin"));
        } catch (IllegalArgumentException unknown) {
            return null;
        }
    }

    /** Reacts to a bad row while types are being settled. If such rows are to be set aside, the scan does that. */
    public void passOver(BadRow row) {
        if (rejects == null) {
            throw row.toFailure();
        }
    }
}
