package dev.tarn.internal.storage.catalog;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads where a user says that a warehouse is. */
public final class Locations {
    private static final Pattern FILE_SCHEME = Pattern.compile("^file:(//)?(?=/)");
    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+):/");

    private Locations() {}

    /** Takes a path, or a {@code file:} URI as Flink's catalogs have them. */
    public static Path directory(String location) {
        String path = FILE_SCHEME.matcher(location).replaceFirst("");
        if (path.isBlank() || path.indexOf('\0') >= 0) {
            throw new TarnException(
                    ErrorKind.INVALID_SETTING,
                    "A warehouse is the path of a directory, and '%s' is none".formatted(path));
        }
        Matcher scheme = SCHEME.matcher(path);
        if (scheme.lookingAt()) {
            // The rest of a URI may hold a password.
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "Cannot open '%s://…': only local warehouses are supported. Give the path of a directory."
                            .formatted(scheme.group(1)));
        }
        return Path.of(path);
    }

    /** Refuses the directory of a database or of a table, which would pass for an empty warehouse. */
    static void checkNotInsideWarehouse(Path given, String databaseSuffix) {
        Path directory = given.toAbsolutePath().normalize();
        Path database = isTable(directory) ? directory.getParent() : directory;
        if (database != null && database.toString().endsWith(databaseSuffix) && holdsTable(database)) {
            throw new TarnException(
                    ErrorKind.INVALID_SETTING,
                    "%s is a database or a table, not a warehouse. Open %s instead."
                            .formatted(given, database.getParent()));
        }
    }

    private static boolean isTable(Path directory) {
        return Files.exists(directory.resolve("schema/schema-0"));
    }

    private static boolean holdsTable(Path directory) {
        try (Stream<Path> children = Files.list(directory)) {
            return children.anyMatch(Locations::isTable);
        } catch (IOException e) {
            // It may not exist yet. Any other fault shows on first use.
            return false;
        }
    }
}
