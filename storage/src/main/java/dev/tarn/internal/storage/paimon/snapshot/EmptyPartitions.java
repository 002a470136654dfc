package dev.tarn.internal.storage.paimon.snapshot;

import dev.tarn.internal.storage.paimon.table.TableDefinition;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;

/** Removes the directories of partitions that have no files, since their names hold values. For one use. */
public final class EmptyPartitions {
    /** What Paimon leaves in a partition that it marks done. */
    private static final String DONE = "_SUCCESS";

    private final TableDefinition table;
    private final Runnable checkCancelled;
    private final Set<Optional<String>> occupied = new HashSet<>();
    private final List<Path> strays = new ArrayList<>();

    public EmptyPartitions(TableDefinition table, Runnable checkCancelled) {
        this.table = table;
        this.checkCancelled = checkCancelled;
    }

    /**
     * Returns the files that are not Paimon's, and alone keep such a directory. Blocks.
     *
     * @param staying files whose directories need not be listed
     */
    public List<Path> remove(Collection<Path> staying) throws IOException {
        staying.forEach(file -> occupied.add(SnapshotFiles.inside(table, file.getParent())));
        for (FileStatus entry :
                table.files().listStatus(table.paimon().store().pathFactory().dataFilePath())) {
            if (entry.isDir() && isPartition(entry.getPath())) {
                removeIfUnused(entry.getPath());
            }
        }
        return strays;
    }

    /** Returns whether the directory is gone. A writer that finds it so makes it again. */
    private boolean removeIfUnused(Path directory) throws IOException {
        checkCancelled.run();
        if (occupied.contains(SnapshotFiles.inside(table, directory))) {
            return false;
        }
        List<Path> files = new ArrayList<>();
        boolean used = false;
        for (FileStatus entry : table.files().listStatus(directory)) {
            if (entry.isDir()) {
                used |= !removeIfUnused(entry.getPath());
            } else {
                files.add(entry.getPath());
            }
        }
        if (!used && isPartition(directory)) {
            for (Path file : files) {
                if (file.getName().equals(DONE)) {
                    table.files().delete(file, false);
                } else {
                    strays.add(file);
                }
            }
        }
        return !used && table.files().removeIfEmpty(directory);
    }

    private static boolean isPartition(Path directory) {
        return directory.getName().contains("=");
    }
}
