package dev.tarn.internal.storage.io;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.glob.Globs;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** A file outside any table, which takes the place of its target only once it is complete and on disk. */
public final class DraftFile implements AutoCloseable {
    private final Path target;
    private final Draft draft;

    /** Reads a path that a statement gave. */
    public static Path target(String path) {
        try {
            if (!path.isBlank() && !path.contains("://")) {
                return Globs.pathOf(path);
            }
        } catch (InvalidPathException e) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT, "Cannot write to '%s': %s.".formatted(path, e.getReason()), e);
        }
        throw new TarnException(
                ErrorKind.INVALID_STATEMENT, "Cannot write to '%s': give the path of a local file.".formatted(path));
    }

    public DraftFile(Path target) {
        this.target = target;
        try {
            draft = new LocalStore().draft(new Location.Local(target));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public OutputStream out() {
        return draft.out();
    }

    /** Ends the writing, and reads what was written. */
    public InputStream reread() throws IOException {
        return draft.reread();
    }

    public void publish() {
        try {
            draft.publish();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public TarnException failure(IOException cause) {
        return new TarnException(
                ErrorKind.IO, "Cannot write to %s: %s".formatted(target, FileFailures.reason(cause)), cause);
    }

    /** Removes the draft, unless it was published. */
    @Override
    public void close() {
        try {
            draft.close();
        } catch (IOException e) {
            throw failure(e);
        }
    }
}
