package dev.tarn.internal.cache;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import org.apache.arrow.memory.ArrowBuf;
import org.jspecify.annotations.Nullable;

/** One version of a file on a local disk. */
public final class LocalFile implements ByteSource {
    /** Small enough to stay in the processor's cache while it is copied. */
    private static final int STAGING_BYTES = 128 << 10;

    private static final ThreadLocal<byte[]> STAGING = ThreadLocal.withInitial(() -> new byte[STAGING_BYTES]);

    private final Path path;
    private final Version version;

    private LocalFile(Path path, Version version) {
        this.path = path;
        this.version = version;
    }

    /** Returns the file as it is now. Once it has been changed or replaced, reading this version fails. */
    public static LocalFile of(Path path) throws IOException {
        return new LocalFile(path, currentVersion(path));
    }

    /** Returns a file whose name is never used for other contents, without touching the disk. */
    public static LocalFile immutable(Path path, long size) {
        return new LocalFile(path, new Version(path.toAbsolutePath().toString(), size, null, null));
    }

    private static Version currentVersion(Path path) throws IOException {
        BasicFileAttributes attributes = Files.readAttributes(path, BasicFileAttributes.class);
        return new Version(
                path.toAbsolutePath().toString(),
                attributes.size(),
                attributes.lastModifiedTime(),
                attributes.fileKey());
    }

    @Override
    public Object identity() {
        return version;
    }

    @Override
    public String name() {
        return path.toString();
    }

    @Override
    public long size() {
        return version.size();
    }

    @Override
    public void read(long position, byte[] into, int at, int length) throws IOException {
        try (FileChannel channel = FileChannel.open(path)) {
            fill(ByteBuffer.wrap(into, at, length), channel, position);
        }
        checkUnchanged();
    }

    /** Reads to the start of Arrow memory, which a channel cannot fill by itself unless the JVM has {@code --add-opens}. */
    void read(long position, ArrowBuf into, long length) throws IOException {
        byte[] staging = STAGING.get();
        try (FileChannel channel = FileChannel.open(path)) {
            for (long done = 0; done < length; done += STAGING_BYTES) {
                int count = (int) Math.min(STAGING_BYTES, length - done);
                fill(ByteBuffer.wrap(staging, 0, count), channel, position + done);
                into.setBytes(done, staging, 0, count);
            }
        }
        checkUnchanged();
    }

    private void fill(ByteBuffer target, FileChannel channel, long position) throws IOException {
        for (int at = target.position(); target.hasRemaining(); ) {
            if (channel.read(target, position + target.position() - at) < 0) {
                throw new EOFException(
                        "%s is truncated: it has %d bytes of %d".formatted(path, channel.size(), size()));
            }
        }
    }

    /** Follows each read, so that a newer file's bytes are never cached under this identity. */
    private void checkUnchanged() throws IOException {
        if (version.modified() != null && !version.equals(currentVersion(path))) {
            throw new IOException(path + " changed while it was being read");
        }
    }

    private record Version(
            String path,
            long size,
            @Nullable FileTime modified,
            @Nullable Object fileKey) {
        /** The disk tier stores a digest of this text, so it must never change. */
        @Override
        public String toString() {
            return "Version[path=" + path + ", size=" + size + ", modified=" + modified + ", fileKey=" + fileKey + "]";
        }
    }
}
