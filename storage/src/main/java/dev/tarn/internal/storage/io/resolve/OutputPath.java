package dev.tarn.internal.storage.io.resolve;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.Draft;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.io.Location;
import java.io.IOException;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.function.IOSupplier;

/** A place outside any table at which a statement may write. */
public record OutputPath(FileStore store, Location location) {
    public Draft draft() throws IOException {
        return store.draft(location);
    }

    /** Takes a step of the writing, and words its failure. */
    public void run(IORunnable step) {
        try {
            step.run();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public <T> T get(IOSupplier<T> step) {
        try {
            return step.get();
        } catch (IOException e) {
            throw failure(e);
        }
    }

    public TarnException failure(IOException cause) {
        return new TarnException(
                ErrorKind.IO, "Cannot write to %s: %s".formatted(location, FileFailures.reason(cause)), cause);
    }
}
