package dev.tarn.internal.storage.catalog;

import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.HeldLock;
import dev.tarn.internal.storage.io.Location;
import dev.tarn.internal.storage.io.VersionedJson;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** The small JSON files of a warehouse's jobs, each job's in {@code _tarn/jobs/<name>/}. A file changes in one step. Its methods block. */
public final class JobFiles {
    /** The version of every file here. */
    public static final int VERSION = 1;

    private static final String SUFFIX = ".json";
    private static final String CHANGE_MARK = "changed" + SUFFIX;

    private final FileStore files;
    private final Location root;

    public JobFiles(FileStore files, Location warehouse) {
        this.files = files;
        this.root = warehouse.child("_tarn").child("jobs");
    }

    /** Schedulers find each other by a digest of this text, so it must never change. */
    public String location() {
        return root instanceof Location.Local local
                ? "file:" + local.path().toUri().getPath().replaceFirst("/$", "")
                : root.toString();
    }

    public boolean isRemote() {
        return files.isRemote();
    }

    /** Lists the jobs' directories, sorted. One may be left of a job that has gone. */
    public List<String> names() {
        return reading(root, () -> files.listNames(root, "")).stream()
                .filter(name -> !name.contains("."))
                .sorted()
                .toList();
    }

    public <T> Optional<T> read(String job, String file, Class<T> type) {
        Location path = pathOf(job, file);
        return reading(path, () -> {
            String json = files.readIfExists(path);
            return json == null
                    ? Optional.empty()
                    : Optional.of(VersionedJson.read(json, VERSION, type, "The file " + path));
        });
    }

    /** Takes a record with a component {@code version}. */
    public void write(String job, String file, Record contents) {
        write(pathOf(job, file), contents);
    }

    private void write(Location path, Object contents) {
        changing(path, () -> {
            files.put(path, VersionedJson.write(contents));
            return true;
        });
    }

    public void delete(String job, String file) {
        changing(pathOf(job, file), () -> files.delete(pathOf(job, file), FileStore.Sought.FILE));
    }

    public void deleteAll(String job) {
        changing(root.child(job), () -> files.deleteAll(root.child(job)));
    }

    /** Returns the sole right to run a job that exists, or null if another has it. */
    public @Nullable HeldLock tryLockJob(String job) {
        return tryLock(root.child(job + ".lock"));
    }

    /** Returns the sole right to change any definitions, or null if another has it. */
    public @Nullable HeldLock tryLockDefinitions() {
        changing(root, () -> {
            files.makeDirectory(root);
            return true;
        });
        return tryLock(root.child("all.definitions.lock"));
    }

    private @Nullable HeldLock tryLock(Location path) {
        return changing(path, () -> Optional.ofNullable(files.tryLock(path))).orElse(null);
    }

    /** Tells schedulers, which then need not read every definition again and again. */
    public void markChanged() {
        write(
                root.child(CHANGE_MARK),
                Map.of("version", VERSION, "mark", UUID.randomUUID().toString()));
    }

    /** Returns text that is another after each {@link #markChanged}. */
    public String changeMark() {
        Location path = root.child(CHANGE_MARK);
        return reading(path, () -> String.valueOf(files.readIfExists(path)));
    }

    private Location pathOf(String job, String file) {
        return root.child(job).child(file + SUFFIX);
    }

    private static <T> T reading(Location path, IOSupplier<T> read) {
        try {
            return read.get();
        } catch (IOException | RuntimeException e) {
            throw FileFailures.reading(path.toString(), e);
        }
    }

    private static <T> T changing(Location path, IOSupplier<T> change) {
        try {
            return change.get();
        } catch (IOException e) {
            throw FileFailures.changing(path, e);
        }
    }
}
