package dev.tarn.internal.storage.text;

import dev.tarn.internal.storage.fs.DraftFile;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options that {@code read_csv} and {@code read_json} share.
 *
 * @param timeSpellings the ways in which dates and timestamps may be written; the first that fits wins if {@code timesDeclared}
 * @param rejects the file in which to set bad rows aside, or null if they are errors
 */
public record TextOptions(
        Charset encoding,
        List<TimeSpelling> timeSpellings,
        boolean timesDeclared,
        @Nullable Path rejects) {
    public static final String REJECTS_FILE = "rejects_file";
    public static final List<String> NAMES =
            List.of("columns", "types", "dateformat", "timestampformat", "encoding", REJECTS_FILE);

    public static TextOptions of(NamedOptions options) {
        String formats =
                "a format with a year, a month and a day, such as '%d/%m/%Y', made of " + TimeSpelling.DIRECTIVES;
        List<TimeSpelling> declared = Stream.of(
                        options.get("timestampformat", TimeSpelling::exactly, formats),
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
                options.text(REJECTS_FILE).map(DraftFile::target).orElse(null));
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
