package dev.tarn.internal.storage.io.glob;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileEntry;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.storage.io.StoreFailure;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;

/** The table formats whose directories also hold replaced, deleted and uncommitted rows, which only their metadata tells apart. */
enum TableFormat {
    // A Paimon table may publish Iceberg metadata too, so it comes first.
    PAIMON("a Paimon"),
    DELTA("a Delta Lake"),
    HUDI("a Hudi"),
    ICEBERG("an Iceberg");

    private final String title;

    /** What a statement wants with a directory's files. */
    enum Purpose {
        READING,
        REPLACING
    }

    TableFormat(String title) {
        this.title = title;
    }

    /** Refuses a directory that lies inside a table, as a partition does. */
    static void refuseAbove(FileStore store, Location directory, Purpose purpose) throws IOException {
        Location real = directory instanceof Location.Local local && Files.exists(local.path())
                ? new Location.Local(local.path().toRealPath())
                : directory;
        try {
            for (Location above = real.parent(); above != null; above = above.parent()) {
                refuse(new Tree.Live(store), above, directory + " is part of", purpose);
            }
        } catch (StoreFailure e) {
            // Keys are often allowed only their own prefix.
            if (e.isUncertain()) {
                throw e;
            }
        }
    }

    /** Refuses the root directory of a table. */
    static void refuseAt(Tree tree, Location directory, Purpose purpose) throws IOException {
        refuse(tree, directory, directory + " is", purpose);
    }

    private static void refuse(Tree tree, Location root, String subject, Purpose purpose) throws IOException {
        for (TableFormat format : values()) {
            if (format.isAt(tree, root)) {
                throw new TarnException(
                        ErrorKind.UNSUPPORTED, "%s %s table, %s".formatted(subject, format.title, format.why(purpose)));
            }
        }
    }

    private boolean isAt(Tree tree, Location root) throws IOException {
        return switch (this) {
            case DELTA -> tree.isDirectory(root.child("_delta_log"));
            case HUDI -> tree.isDirectory(root.child(".hoodie"));
            case ICEBERG -> holds(tree, root.child("metadata"), "*.metadata.json*");
            // It has no manifests before its first commit.
            case PAIMON ->
                holds(tree, root.child("schema"), "schema-[0-9]*")
                        && (tree.isDirectory(root.child("manifest")) || holds(tree, root.child("schema"), "schema-0"));
        };
    }

    private static boolean holds(Tree tree, Location directory, String glob) throws IOException {
        try {
            return tree.isDirectory(directory)
                    && tree.list(directory, NamePattern.fixedStart(glob)).stream()
                            .map(FileEntry::name)
                            .anyMatch(new NamePattern(glob)::matches);
        } catch (AccessDeniedException e) {
            return false;
        }
    }

    private String why(Purpose purpose) {
        if (purpose == Purpose.REPLACING) {
            return "which OVERWRITE would destroy. Write to another directory.";
        }
        String remedy = this == PAIMON
                ? "Open its warehouse, or add it with CREATE CATALOG, and query the table by name."
                : "Export its rows with an engine that reads that format.";
        return "whose files may hold rows that were deleted or replaced. %s To read the files as they are, give a pattern, as in 'directory/**/*.parquet'."
                .formatted(remedy);
    }
}
