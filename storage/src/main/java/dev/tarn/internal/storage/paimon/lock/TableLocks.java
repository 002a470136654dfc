package dev.tarn.internal.storage.paimon.lock;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.HeldLock;
import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import dev.tarn.internal.vector.data.failure.Failures;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import org.apache.paimon.fs.FileStatus;
import org.apache.paimon.fs.Path;
import org.apache.paimon.utils.IOUtils;
import org.jspecify.annotations.Nullable;

/**
 * The files in a table's {@code _tarn} directory that processes lock. No commit depends on them to be right: they
 * spare wasted work, keep a rollback and a clean-up to themselves, and tell a live writer's files from a dead one's.
 */
public final class TableLocks {
    /** Held to publish a snapshot or a schema. Whoever needs both locks takes this one second. */
    public static final String COMMIT = "commit";

    /** Held to delete a table's files, and to change which of them its tags keep. */
    public static final String EXPIRY = "expiry";

    private static final String SUFFIX = ".lock";
    private static final Duration PATIENCE = Duration.ofMinutes(2);
    private static final Duration ACTIVITY_POLL = Duration.ofMillis(50);

    private final LakeFileIO files;
    private final Path directory;

    /** What a process may announce that it is doing. */
    public enum Activity {
        /** Making files that no snapshot names yet. */
        WRITING,
        /** The same, to replace files that a compaction must therefore leave alone. */
        REWRITING,
        /** Committing without the {@link #COMMIT} lock, which another has held for too long. */
        COMMITTING,
        /** Building index files, for data files that were live at some time after this was announced. */
        INDEXING;

        private String prefix() {
            return name().toLowerCase(Locale.ROOT) + "-";
        }
    }

    public TableLocks(LakeFileIO files, Path table) {
        this.files = files;
        this.directory = directoryOf(table);
    }

    public static Path directoryOf(Path table) {
        return new Path(table, "_tarn");
    }

    /** Takes a lock, or returns null if another still has it after {@code patience}. */
    public @Nullable HeldLock take(String name, Duration patience) throws IOException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (true) {
            HeldLock lock = files.tryLock(fileOf(name));
            if (lock != null || System.nanoTime() - deadline >= 0) {
                return lock;
            }
            pause(files.pollInterval());
        }
    }

    /** Takes a lock, or fails with {@code CONFLICT} after a long wait. */
    public HeldLock await(String name) throws IOException {
        HeldLock lock = take(name, PATIENCE);
        if (lock == null) {
            throw new TarnException(
                    ErrorKind.CONFLICT,
                    "Another %s of the table in %s is still running. Try again later."
                            .formatted(name, directory.getParent()));
        }
        return lock;
    }

    /** Waits until nobody is at an activity. */
    public void awaitNone(Activity activity, Runnable checkCancelled) throws IOException {
        while (earliestStart(activity).isPresent()) {
            checkCancelled.run();
            pause(ACTIVITY_POLL);
        }
    }

    /** Returns false for a lock that was never taken, or whose table has been dropped or renamed since. */
    public boolean exists(String name) throws IOException {
        return files.exists(fileOf(name));
    }

    /** Lets all processes know of an activity, until the lock is closed. */
    public HeldLock announce(Activity activity) throws IOException {
        while (true) {
            Path file = fileOf(activity.prefix() + UUID.randomUUID());
            HeldLock lock = files.tryLock(file);
            // Between being made and being locked, the file may have been taken for a dead process's.
            if (lock != null && files.exists(file)) {
                return () -> {
                    files.deleteQuietly(file);
                    lock.close();
                };
            }
            IOUtils.closeQuietly(lock);
        }
    }

    /** Returns when the oldest such activity began, by the file system's clock, and forgets those whose process has died. */
    public OptionalLong earliestStart(Activity activity) throws IOException {
        LongStream.Builder starts = LongStream.builder();
        for (FileStatus mark : files.listStatus(directory)) {
            if (mark.getPath().getName().startsWith(activity.prefix())) {
                try (HeldLock abandoned = files.tryLock(mark.getPath())) {
                    if (abandoned == null) {
                        starts.add(files.lockedAt(mark));
                    } else {
                        files.deleteQuietly(mark.getPath());
                    }
                }
            }
        }
        return starts.build().min();
    }

    /** Returns when the oldest write began that may still commit files, or {@link Long#MAX_VALUE}. */
    public long earliestWrite() throws IOException {
        long earliest = Long.MAX_VALUE;
        for (Activity activity : List.of(Activity.WRITING, Activity.REWRITING, Activity.COMMITTING)) {
            earliest = Math.min(earliest, earliestStart(activity).orElse(earliest));
        }
        return earliest;
    }

    public static boolean isLock(Path file) {
        return file.getName().endsWith(SUFFIX);
    }

    public Path fileOf(String name) {
        return new Path(directory, name + SUFFIX);
    }

    private static void pause(Duration time) {
        LockSupport.parkNanos(time.toNanos());
        if (Thread.currentThread().isInterrupted()) {
            throw Failures.cancelled();
        }
    }
}
