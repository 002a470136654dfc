package dev.tarn.internal.storage.catalog;

import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.HeldLock;
import dev.tarn.internal.storage.io.LakeFileIO;
import dev.tarn.internal.storage.io.VersionedJson;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.paimon.fs.Path;
import org.apache.paimon.utils.JsonSerdeUtil;
import org.apache.paimon.utils.SupplierWithIOException;
import org.jspecify.annotations.Nullable;

/** The small JSON files of a warehouse's jobs, each job's in {@code _tarn/jobs/<name>/}. A file changes in one step. Its methods block. */
public final class JobFiles {
    /** The version of every file here. */
    public static final int VERSION = 1;

    private static final String SUFFIX = ".json";
    private static final String CHANGE_MARK = "changed" + SUFFIX;

    private final LakeFileIO files;
    private final Path root;

    public JobFiles(LakeFileIO files, Path warehouse) {
        this.files = files;
        this.root = new Path(warehouse, "_tarn/jobs");
    }

    public String location() {
        return root.toString();
    }

    public boolean isRemote() {
        return files.isRemote();
    }

    /** Lists the jobs' directories, sorted. One may be left of a job that has gone. */
    public List<String> names() {
        return reading(root, () -> files.listNames(root)).stream()
                .filter(name -> !name.contains("."))
                .sorted()
                .toList();
    }

    public <T> Optional<T> read(String job, String file, Class<T> type) {
        Path path = pathOf(job, file);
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

    private void write(Path path, Object contents) {
        changing(path, () -> {
            files.overwriteFileUtf8(path, JsonSerdeUtil.toFlatJson(contents));
            return true;
        });
    }

    public void delete(String job, String file) {
        changing(pathOf(job, file), () -> files.delete(pathOf(job, file), false));
    }

    public void deleteAll(String job) {
        changing(new Path(root, job), () -> files.delete(new Path(root, job), true));
    }

    /** Returns the sole right to run a job that exists, or null if another has it. */
    public @Nullable HeldLock tryLockJob(String job) {
        return tryLock(new Path(root, job + ".lock"));
    }

    /** Returns the sole right to change any definitions, or null if another has it. */
    public @Nullable HeldLock tryLockDefinitions() {
        changing(root, () -> files.mkdirs(root));
        return tryLock(new Path(root, "all.definitions.lock"));
    }

    private @Nullable HeldLock tryLock(Path path) {
        return changing(path, () -> Optional.ofNullable(files.tryLock(path))).orElse(null);
    }

    /** Tells schedulers, which then need not read every definition again and again. */
    public void markChanged() {
        write(
                new Path(root, CHANGE_MARK),
                Map.of("version", VERSION, "mark", UUID.randomUUID().toString()));
    }

    /** Returns text that is another after each {@link #markChanged}. */
    public String changeMark() {
        Path path = new Path(root, CHANGE_MARK);
        return reading(path, () -> String.valueOf(files.readIfExists(path)));
    }

    private Path pathOf(String job, String file) {
        return new Path(new Path(root, job), file + SUFFIX);
    }

    private static <T> T reading(Path path, SupplierWithIOException<T> read) {
        try {
            return read.get();
        } catch (IOException | RuntimeException e) {
            throw FileFailures.reading(path.toString(), e);
        }
    }

    private static <T> T changing(Path path, SupplierWithIOException<T> change) {
        try {
            return change.get();
        } catch (IOException e) {
            throw FileFailures.changing(path, e);
        }
    }
}
