package dev.tarn.internal.storage.paimon.catalog;

import dev.tarn.internal.storage.io.HeldLock;
import dev.tarn.internal.storage.io.StoreFailure;
import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import dev.tarn.internal.storage.paimon.fs.Publisher;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;

/** Creates and drops tables in a store that cannot rename a directory. A table exists for as long as it has a schema. */
final class ObjectTables {
    private static final String LOCK = "drop";

    private final LakeFileIO files;
    private final Path table;
    private final TableLocks locks;
    /** Written first and removed last. It tells the remains of a drop that failed from files that are not ours. */
    private final Path mark;

    ObjectTables(LakeFileIO files, Path table) {
        this.files = files;
        this.table = table;
        this.locks = new TableLocks(files, table);
        this.mark = new Path(TableLocks.directoryOf(table), "dropping");
    }

    /** Publishes the first schema, unless another table or any other file is in its place. */
    boolean create(String schema) throws IOException {
        finishDrop();
        return Stream.of(files.listFiles(table, true)).allMatch(ObjectTables::isLock)
                && new Publisher(files).publish(TableHead.schemaFile(table, 0), schema) == Publisher.Outcome.PUBLISHED;
    }

    /** Removes what a drop has left, if one failed. */
    void finishDrop() throws IOException {
        if (files.readIfExists(mark) != null) {
            drop(false);
        }
    }

    /** @param evenIfWhole false to remove only what an earlier drop has left */
    @SuppressWarnings("try")
    void drop(boolean evenIfWhole) throws IOException {
        try (HeldLock lock = locks.take(LOCK, files.lockTimeout().multipliedBy(2))) {
            if (lock == null) {
                throw new StoreFailure("another statement is still dropping " + table);
            }
            if (evenIfWhole || !(TableHead.exists(files, table) || files.exists(TableHead.schemaFile(table, 0)))) {
                files.overwriteFileUtf8(mark, "");
                removeContents();
                files.delete(mark, false);
            }
        }
    }

    private void removeContents() throws IOException {
        files.delete(new Path(table, "schema"), true);
        Path own = TableLocks.directoryOf(table);
        for (Path directory : List.of(table, own)) {
            for (FileStatus entry : files.listStatus(directory)) {
                if (!Set.of(own, mark, locks.fileOf(LOCK)).contains(entry.getPath())) {
                    files.delete(entry.getPath(), true);
                }
            }
        }
    }

    /** A writer of the table that was dropped may have left one. */
    private static boolean isLock(FileStatus file) {
        return TableLocks.isLock(file.getPath());
    }
}
