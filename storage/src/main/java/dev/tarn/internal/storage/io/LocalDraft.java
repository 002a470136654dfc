package dev.tarn.internal.storage.io;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.ClosedOutputStream;

/** A hidden file beside its target, which is renamed onto it. */
final class LocalDraft implements Draft {
    private final Path target;
    private final Path draft;
    private OutputStream out;

    LocalDraft(Path file) throws IOException {
        boolean exists = Files.exists(file);
        if (exists && !Files.isRegularFile(file)) {
            throw new IOException("it exists, and is not a file");
        }
        // A link stays a link.
        target = exists ? file.toRealPath() : file.toAbsolutePath();
        if (!Files.isDirectory(requireNonNull(target.getParent()))) {
            throw new IOException("there is no directory " + target.getParent());
        }
        draft = target.resolveSibling(FileStore.scratchName());
        out = new SyncedOutput(draft);
        try {
            if (exists) {
                keepPermissions();
            }
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    private void keepPermissions() throws IOException {
        PosixFileAttributeView replaced = Files.getFileAttributeView(target, PosixFileAttributeView.class);
        if (replaced != null) {
            Files.setPosixFilePermissions(draft, replaced.readAttributes().permissions());
        }
    }

    @Override
    public OutputStream out() {
        return out;
    }

    @Override
    public InputStream reread() throws IOException {
        out.close();
        return Files.newInputStream(draft);
    }

    @Override
    public void stage() throws IOException {
        out.close();
        // Thousands of drafts may wait, so each gives up its buffer.
        out = ClosedOutputStream.INSTANCE;
    }

    @Override
    public void publish() throws IOException {
        stage();
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        SyncedOutput.syncDirectory(requireNonNull(target.getParent()));
    }

    @Override
    public void close() throws IOException {
        IOUtils.closeQuietly(out);
        Files.deleteIfExists(draft);
    }
}
