package dev.tarn.internal.storage.io;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IORunnable;
import org.apache.commons.io.output.ClosedOutputStream;

/** A hidden file beside its target, which is renamed onto it. */
final class LocalDraft implements Draft {
    private final Path target;
    private final Path draft;
    private OutputStream out = ClosedOutputStream.INSTANCE;

    private LocalDraft(Path target) {
        this.target = target;
        this.draft = target.resolveSibling(FileStore.scratchName());
    }

    static Draft empty(Path file) throws IOException {
        boolean exists = Files.exists(file);
        if (exists && !Files.isRegularFile(file)) {
            throw new IOException("it exists, and is not a file");
        }
        // A link stays a link.
        Path target = exists ? file.toRealPath() : file.toAbsolutePath();
        if (!Files.isDirectory(requireNonNull(target.getParent()))) {
            throw new IOException("there is no directory " + target.getParent());
        }
        LocalDraft made = new LocalDraft(target);
        made.out = new SyncedOutput(made.draft, SyncedOutput.Name.DRAFT);
        return exists ? made.prepare(made::keepPermissions) : made;
    }

    static Draft copyOf(Path file) throws IOException {
        LocalDraft made = new LocalDraft(file);
        return made.prepare(() -> {
            try {
                Files.createLink(made.draft, file);
            } catch (FileSystemException | UnsupportedOperationException e) {
                // Not every file system has hard links, and Linux allows none to another user's file.
                Files.copy(file, made.draft, StandardCopyOption.COPY_ATTRIBUTES, LinkOption.NOFOLLOW_LINKS);
            }
        });
    }

    private Draft prepare(IORunnable step) throws IOException {
        try {
            step.run();
            return this;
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
