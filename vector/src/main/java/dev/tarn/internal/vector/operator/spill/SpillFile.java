package dev.tarn.internal.vector.operator.spill;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.RowStore;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Chunks of rows in a file that has no name once it is open, so that not even a crash leaves it behind. Thread-safe. */
public final class SpillFile implements AutoCloseable {
    private static final int WINDOW_BYTES = 256 << 10;

    private final Path directory;
    private final AtomicLong written;
    private final AtomicLong end = new AtomicLong();
    private @Nullable FileChannel channel;

    /** At most a batch of rows. */
    public record Chunk(long offset, long bytes, int rows) {}

    SpillFile(Path directory, AtomicLong written) {
        this.directory = directory;
        this.written = written;
    }

    public Chunk write(RowStore rows) {
        return write(rows, 0, rows.size());
    }

    public Chunk write(RowStore rows, int from, int to) {
        long bytes = ChunkFormat.sizeOf(rows.vectors(), from, to);
        Chunk chunk = new Chunk(end.getAndAdd(bytes), bytes, to - from);
        ChunkWindow.Writer out =
                new ChunkWindow.Writer(windowFor(chunk), (window, at) -> write(window, chunk.offset() + at));
        ChunkFormat.write(rows.vectors(), from, to, out);
        out.flush();
        written.addAndGet(bytes);
        return chunk;
    }

    /** Replaces the contents of {@code into}. */
    public void read(Chunk chunk, RowStore into) {
        ChunkWindow.Reader in = new ChunkWindow.Reader(windowFor(chunk).flip(), (window, at) -> {
            window.limit((int) Math.min(window.limit(), window.position() + chunk.bytes() - at));
            return read(window, chunk.offset() + at);
        });
        into.refill(chunk.rows(), vectors -> ChunkFormat.read(in, vectors));
    }

    private static ByteBuffer windowFor(Chunk chunk) {
        return ByteBuffer.allocate((int) Math.min(chunk.bytes(), WINDOW_BYTES));
    }

    private int write(ByteBuffer bytes, long position) {
        try {
            return channel().write(bytes, position);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private int read(ByteBuffer bytes, long position) {
        try {
            int count = channel().read(bytes, position);
            if (count <= 0) {
                throw new EOFException("the file ends early");
            }
            return count;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Returns a reader that loads one chunk after another into {@code buffer}, and frees that at the end. */
    BatchReader reader(List<Chunk> chunks, RowStore buffer) {
        Iterator<Chunk> remaining = chunks.iterator();
        return () -> {
            if (!remaining.hasNext()) {
                buffer.close();
                return Poll.Done.DONE;
            }
            read(remaining.next(), buffer);
            return new Poll.Ready(buffer.batchAt(0));
        };
    }

    private synchronized FileChannel channel() throws IOException {
        if (channel == null) {
            // A temporary file is for its owner's eyes only.
            channel = FileChannel.open(
                    Files.createTempFile(Files.createDirectories(directory), "tarn-", ".spill"),
                    READ,
                    WRITE,
                    DELETE_ON_CLOSE);
        }
        return channel;
    }

    private TarnException failure(IOException cause) {
        return new TarnException(
                ErrorKind.IO,
                "Cannot spill to %s: %s. Make room there, change spill_dir, or raise memory_limit."
                        .formatted(directory, cause),
                cause);
    }

    @Override
    public synchronized void close() throws IOException {
        if (channel != null) {
            channel.close();
        }
    }
}
