package dev.tarn.internal.storage.files.export;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.format.text.NamedOptions;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options that go with {@code PARTITION_BY}, as DuckDB has them.
 *
 * @param fileNames a pattern with <code>{i}</code> or <code>{uuid}</code>, and the extension
 */
record DirectoryOptions(OlderFiles olderFiles, String fileNames, boolean writesPartitionColumns) {
    private static final String FILENAME_PATTERN = "filename_pattern";
    private static final String FILE_EXTENSION = "file_extension";
    private static final String WRITE_PARTITION_COLUMNS = "write_partition_columns";
    private static final String NUMBER = "{i}";
    private static final String RANDOM = "{uuid}";

    static final List<String> NAMES = List.of(
            "partition_by",
            OlderFiles.OVERWRITE.option,
            OlderFiles.OVERWRITE_OR_IGNORE.option,
            OlderFiles.APPEND.option,
            FILENAME_PATTERN,
            FILE_EXTENSION,
            WRITE_PARTITION_COLUMNS);

    /** What becomes of the files that a directory has already. */
    enum OlderFiles {
        /** There must be none. */
        REFUSE(""),
        /** All go. */
        OVERWRITE("overwrite"),
        /** Those whose names are written again are replaced, and the others stay. */
        OVERWRITE_OR_IGNORE("overwrite_or_ignore"),
        /** All stay, and the new ones have random names. */
        APPEND("append");

        final String option;

        OlderFiles(String option) {
            this.option = option;
        }
    }

    static DirectoryOptions of(NamedOptions options, String usualExtension) {
        List<OlderFiles> asked = Stream.of(OlderFiles.values())
                .filter(mode -> options.flag(mode.option).orElse(false))
                .toList();
        if (asked.size() > 1) {
            throw invalid("Give only one of OVERWRITE, OVERWRITE_OR_IGNORE and APPEND.");
        }
        OlderFiles mode = asked.isEmpty() ? OlderFiles.REFUSE : asked.get(0);
        String pattern = options.get(
                        FILENAME_PATTERN,
                        text -> text.startsWith(".") || text.startsWith("_") ? null : partOfName(text),
                        "a name such as 'part_{i}' or 'part_{uuid}', with no slash, and with no dot or underscore first")
                .orElse(mode == OlderFiles.APPEND ? RANDOM : "data_");
        if (mode == OlderFiles.APPEND && !pattern.contains(RANDOM)) {
            throw invalid("With APPEND, FILENAME_PATTERN needs {uuid}, or a file could replace an older one.");
        }
        String extension = options.get(
                        FILE_EXTENSION, DirectoryOptions::partOfName, "a name such as 'txt', with no slash")
                .orElse(usualExtension);
        return new DirectoryOptions(
                mode,
                pattern + (pattern.contains(NUMBER) || pattern.contains(RANDOM) ? "" : NUMBER) + "." + extension,
                options.flag(WRITE_PARTITION_COLUMNS).orElse(false));
    }

    private static @Nullable String partOfName(String text) {
        return text.replace(NUMBER, "0").replace(RANDOM, "0").matches("[^/\\\\{}\\p{Cntrl}]+") ? text : null;
    }

    /** One file always replaces an older one, so asking for that is no mistake. */
    static void checkForOneFile(NamedOptions options) {
        for (String name : NAMES) {
            boolean asksForTheUsual = name.startsWith(OlderFiles.OVERWRITE.option)
                    && options.flag(name).orElse(false);
            if (options.text(name).isPresent() && !asksForTheUsual) {
                throw invalid(
                        "The option %s needs PARTITION_BY. Without that, COPY writes one file, which replaces any older one."
                                .formatted(name));
            }
        }
    }

    private static TarnException invalid(String message) {
        return new TarnException(ErrorKind.INVALID_STATEMENT, message);
    }

    /** @param number how many files this statement has begun in that directory before */
    String fileName(int number) {
        return fileNames
                .replace(NUMBER, Integer.toString(number))
                .replace(RANDOM, UUID.randomUUID().toString());
    }
}
