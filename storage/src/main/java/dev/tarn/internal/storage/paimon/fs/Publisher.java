package dev.tarn.internal.storage.paimon.fs;

import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.StoreFailure;
import dev.tarn.internal.storage.io.Uninterruptibly;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.apache.paimon.fs.Path;

/**
 * Publishes a table's next snapshot or schema beside other engines, with no lock. Its methods block, and an interrupt
 * waits until they return.
 *
 * <p>We create the file only if its name is free, in one step. Paimon takes three: it writes the draft {@code
 * .snapshot-7.<uuid>.tmp}, sees that {@code snapshot-7} is free, and renames the draft to it. If we come between the
 * last two, that rename replaces our file and nobody is told. But the draft is there for all of that time, and without
 * it the rename fails and Paimon tries the next number. So a file is final once it exists and no draft of it does.
 */
public final class Publisher {
    /** How long a draft is left alone, since an engine that keeps losing its drafts gives up. */
    private static final Duration LOCAL_PATIENCE = Duration.ofSeconds(1);

    private static final Duration REMOTE_PATIENCE = Duration.ofSeconds(10);

    /** In an object store a rename is a copy, and one that has begun may land after its draft was removed. */
    private static final Duration COPY_TIME = Duration.ofSeconds(5);

    private final LakeFileIO files;

    /** What became of a file. */
    public enum Outcome {
        PUBLISHED,
        /** Another's file had the name, and ours was never seen. */
        TAKEN,
        /** Ours may have been seen for a moment, before another replaced or removed it. */
        DISPLACED
    }

    public Publisher(LakeFileIO files) {
        this.files = files;
    }

    /**
     * Creates a file, unless another engine does.
     *
     * @throws StoreFailure that is uncertain if the file may stand; any other failure means that it was never seen
     */
    public Outcome publish(Path file, String content) throws IOException {
        if (!create(file, content)) {
            return Outcome.TAKEN;
        }
        try {
            // Where removing a draft stops its rename for certain, waiting would only show our file for longer.
            clearDrafts(
                    file.getParent(), file.getName() + ".", files.isObjectStore() ? REMOTE_PATIENCE : Duration.ZERO);
            return content.equals(files.readIfExists(file)) ? Outcome.PUBLISHED : Outcome.DISPLACED;
        } catch (IOException | RuntimeException e) {
            throw new StoreFailure(FileFailures.reason(e), true);
        }
    }

    private boolean create(Path file, String content) throws IOException {
        try {
            return files.tryToWriteAtomic(file, content);
        } catch (StoreFailure e) {
            throw e;
        } catch (IOException e) {
            String found;
            try {
                found = files.readIfExists(file);
            } catch (IOException unseen) {
                throw new StoreFailure(FileFailures.reason(e), true);
            }
            if (found == null) {
                throw e;
            }
            return found.equals(content);
        }
    }

    /**
     * Makes final all the files in {@code snapshot/} or {@code schema/}, even one whose publisher died before it could.
     * Commits that other engines have under way get time to finish.
     */
    public void settle(Path directory) throws IOException {
        clearDrafts(directory, directory.getName() + "-", files.isRemote() ? REMOTE_PATIENCE : LOCAL_PATIENCE);
    }

    /** Only the drafts that are there now matter, since whoever writes a later one will find the name taken. */
    private void clearDrafts(Path directory, String of, Duration patience) throws IOException {
        List<Path> drafts = files.listNames(directory, "." + of).stream()
                .filter(name -> name.endsWith(".tmp"))
                .map(name -> LakeFileIO.child(directory, name))
                .toList();
        long deadline = System.nanoTime() + patience.toNanos();
        boolean removed = false;
        for (Path draft : drafts) {
            while (System.nanoTime() - deadline < 0 && files.exists(draft)) {
                Uninterruptibly.sleep(files.pollInterval());
            }
            if (files.exists(draft)) {
                files.delete(draft, false);
                removed = true;
            }
        }
        if (removed && files.isObjectStore()) {
            Uninterruptibly.sleep(COPY_TIME);
        }
    }
}
