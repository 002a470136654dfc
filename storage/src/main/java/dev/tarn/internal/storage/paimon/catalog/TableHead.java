package dev.tarn.internal.storage.paimon.catalog;

import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import dev.tarn.internal.storage.paimon.transaction.Rollback;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.OptionalLong;
import java.util.regex.Pattern;
import org.apache.paimon.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * The text of a table's latest schema and snapshot, read afresh for every statement. Comparing text, which holds a time or a UUID, tells a table from its re-creation and a snapshot from one that took its number after a rollback.
 *
 * @param snapshot null before the first commit
 */
record TableHead(String schema, @Nullable String snapshot) {
    private static final String SCHEMA = "schema";
    private static final String SNAPSHOT = "snapshot";
    private static final Pattern NUMBER = Pattern.compile("\\d{1,18}");
    private static final int ATTEMPTS = 10;

    /** Returns null if there is no table at the location. */
    static @Nullable TableHead read(LakeFileIO files, Path table) throws IOException {
        // The snapshot first, so that the schema is at least as new as any of its files.
        String snapshot = hintedSnapshot(files, table);
        if (snapshot == null) {
            snapshot = latest(files, table, SNAPSHOT);
        }
        String schema = latest(files, table, SCHEMA);
        return schema == null ? null : new TableHead(schema, snapshot);
    }

    static boolean exists(LakeFileIO files, Path table) throws IOException {
        return highestNumber(files, table, SCHEMA).isPresent();
    }

    /** The hint spares listing what may be thousands of snapshots, but it can be behind, ahead or missing. */
    private static @Nullable String hintedSnapshot(LakeFileIO files, Path table) throws IOException {
        long number = hint(files, table);
        return number == 0
                        || (files.exists(path(table, SNAPSHOT, number + 1))
                                && !Rollback.hasTakenEffect(files, table, number))
                ? null
                : files.readIfExists(path(table, SNAPSHOT, number));
    }

    /** Returns 0 if there is none. */
    static long hint(LakeFileIO files, Path table) throws IOException {
        String hint = files.readIfExists(new Path(table, "snapshot/LATEST"));
        return hint != null && NUMBER.matcher(hint).matches() ? Long.parseLong(hint) : 0;
    }

    static Path snapshotFile(Path table, long number) {
        return path(table, SNAPSHOT, number);
    }

    static Path schemaFile(Path table, long number) {
        return path(table, SCHEMA, number);
    }

    private static @Nullable String latest(LakeFileIO files, Path table, String kind) throws IOException {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            OptionalLong number = highestNumber(files, table, kind);
            if (number.isEmpty()) {
                return null;
            }
            String text = files.readIfExists(path(table, kind, number.getAsLong()));
            if (text != null) {
                return text;
            }
        }
        throw new FileNotFoundException("its latest " + kind + " is listed but cannot be opened");
    }

    private static OptionalLong highestNumber(LakeFileIO files, Path table, String kind) throws IOException {
        String prefix = kind + "-";
        return files.listNames(new Path(table, kind)).stream()
                .filter(name -> name.startsWith(prefix))
                .map(name -> name.substring(prefix.length()))
                .filter(NUMBER.asMatchPredicate())
                .mapToLong(Long::parseLong)
                .max();
    }

    private static Path path(Path table, String kind, long number) {
        return new Path(table, kind + "/" + kind + "-" + number);
    }
}
