package dev.tarn.internal.storage.paimon.fs;

import java.io.IOException;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.apache.paimon.fs.Path;
import org.apache.paimon.fs.PositionOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * Remembers the files and directories that one write makes, so that they can be removed if it is never published. Thread-safe.
 */
public final class UndoableFileIO extends LakeFileIO {
    private static final long serialVersionUID = 1L;

    /** It may itself be undoable, by a larger write. */
    private final LakeFileIO files;

    private final transient Deque<Path> created = new ConcurrentLinkedDeque<>();
    private volatile boolean kept;

    public UndoableFileIO(LakeFileIO files) {
        super(files);
        this.files = files;
    }

    public boolean isKept() {
        return kept;
    }

    /** Notes that a snapshot which names the files may have been seen. */
    public void keep() {
        kept = true;
    }

    /** Removes what was made, latest first, unless it is kept. A directory that others have used stays. */
    public void undo() {
        if (kept) {
            return;
        }
        for (Path path = created.pollLast(); path != null; path = created.pollLast()) {
            try {
                files.delete(path, false);
            } catch (IOException e) {
                // Not empty, or not ours to remove. No snapshot names it, so it does no harm.

            }
        }
    }

    private void noteMissing(@Nullable Path path) throws IOException {
        if (path != null && !files.isObjectStore() && !files.exists(path)) {
            noteMissing(path.getParent());
            created.add(path);
        }
    }

    @Override
    public PositionOutputStream newOutputStream(Path path, boolean overwrite) throws IOException {
        // An object has no directories to make, and asking for it costs a request.
        if (files.isObjectStore() && (!overwrite || !files.exists(path))) {
            created.add(path);
        }
        noteMissing(path);
        return files.newOutputStream(path, overwrite);
    }

    @Override
    public boolean mkdirs(Path path) throws IOException {
        noteMissing(path);
        return files.mkdirs(path);
    }
}
