package dev.tarn.internal.storage.paimon.catalog;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.paimon.fs.PaimonPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads where a user says that a warehouse is. */
final class Locations {
    private static final Pattern FILE_SCHEME = Pattern.compile("^file:(//)?(?=/)");
    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9+.-]+):/");

    private static final Pattern AFTER_SCHEME = Pattern.compile("://([^/?]*)([^?]*)");

    private Locations() {}

    /** Takes a path, a {@code file:} URI as Flink's catalogs have them, or the URI of a remote store. */
    static org.apache.paimon.fs.Path root(String location) {
        String path = FILE_SCHEME.matcher(location).replaceFirst("");
        if (path.isBlank() || path.indexOf('\0') >= 0) {
            throw new TarnException(
                    ErrorKind.INVALID_SETTING,
                    "A warehouse is the path of a directory, and '%s' is none".formatted(path));
        }
        Matcher scheme = SCHEME.matcher(path);
        return scheme.lookingAt()
                ? remote(scheme.group(1).toLowerCase(Locale.ROOT), path.substring(scheme.end(1)))
                : local(Path.of(path));
    }

    private static org.apache.paimon.fs.Path remote(String scheme, String rest) {
        Matcher parts = AFTER_SCHEME.matcher(rest);
        // A password stands before an @, and may have slashes in it.
        if (!parts.matches()
                || rest.matches("://[^/]*:.*@.*")
                || (scheme.startsWith("s3") && !parts.group(1).matches("[\\w.-]+"))) {
            throw new TarnException(
                    ErrorKind.INVALID_SETTING,
                    "Cannot open '%s://…': write it as in s3://bucket/prefix, without keys or a query."
                            .formatted(scheme));
        }
        return new org.apache.paimon.fs.Path(
                scheme,
                parts.group(1).isEmpty() ? null : parts.group(1),
                parts.group(2).isEmpty() ? "/" : parts.group(2));
    }

    private static org.apache.paimon.fs.Path local(Path directory) {
        if (Files.exists(directory) && !Files.isDirectory(directory)) {
            throw new TarnException(ErrorKind.IO, "%s is a file, but a warehouse is a directory".formatted(directory));
        }
        checkNotInsideWarehouse(directory);
        return PaimonPaths.of(directory);
    }

    static boolean isLocal(org.apache.paimon.fs.Path path) {
        String scheme = path.toUri().getScheme();
        return scheme == null || scheme.equals("file");
    }

    /** Refuses the directory of a database or of a table, which would pass for an empty warehouse. */
    private static void checkNotInsideWarehouse(Path given) {
        Path directory = given.toAbsolutePath().normalize();
        Path database = isTable(directory) ? directory.getParent() : directory;
        if (database != null && database.toString().endsWith(Directories.DATABASE_SUFFIX) && holdsTable(database)) {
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
