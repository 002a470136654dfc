package dev.tarn.internal.storage.format.parquet.page;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.cache.ByteRange;
import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.cache.PinnedBytes;
import dev.tarn.internal.cache.PinnedRead;
import dev.tarn.internal.cache.ReadListener;
import dev.tarn.internal.cache.Reading;
import dev.tarn.internal.cache.Tier;
import dev.tarn.internal.storage.format.parquet.meta.Damage;
import dev.tarn.internal.storage.scan.MeteredReads;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanMetrics.Counter;
import dev.tarn.internal.vector.table.ScanRequest;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One reader's access to one file.
 *
 * <p>Nothing in the decoder blocks. A method that lacks bytes asks for them, notes here what it waits for, and returns
 * null or false. Called again, it carries on. So a reader can ask for all its columns before it yields once.
 */
public final class FileInput {
    /** What has moved more than this is a scan, whatever its conditions. */
    private static final long LOOKUP_BYTES = 32 << 20;

    private final BlockCache cache;
    private final BooleanSupplier lookup;
    private final MeteredReads metered;
    private final ByteSource source;
    private final ScanRequest request;
    private @Nullable CompletableFuture<?> awaited;

    /** @param lookup says whether the reader wants only the rows with some values or positions */
    public FileInput(BlockCache cache, ByteSource source, ScanRequest request, BooleanSupplier lookup) {
        this.lookup = lookup;
        this.metered = new MeteredReads(request.metrics());
        this.cache = cache;
        this.source = source;
        this.request = request;
    }

    public ByteSource source() {
        return source;
    }

    public ScanRequest request() {
        return request;
    }

    BlockCache cache() {
        return cache;
    }

    /** Starts a read, which the caller closes. */
    public PinnedRead read(List<ByteRange> ranges) {
        return cache.read(source, ranges, metered, reading());
    }

    /** Starts a read of pages or metadata, which are worth keeping only once they are decoded. */
    PinnedRead readToDecode(ByteRange range) {
        return cache.readToDecode(source, range, metered, reading());
    }

    /** Starts a read for a reader to come, who is the one to count what it takes from memory. */
    public PinnedRead readAhead(List<ByteRange> ranges) {
        ReadListener listener = new ReadListener() {
            @Override
            public void bytesRead(Tier tier, long bytes) {
                metered.bytesRead(tier, tier == Tier.MEMORY ? 0 : bytes);
            }

            @Override
            public void requested() {
                metered.requested();
            }
        };
        return cache.readAhead(source, ranges, listener, reading());
    }

    public boolean isLookup() {
        return hasMovedLittle() && lookup.getAsBoolean();
    }

    /** Returns whether the whole scan has so far fetched no more than a lookup would. */
    public boolean hasMovedLittle() {
        ScanMetrics metrics = request.metrics();
        return metrics.get(Counter.BYTES_FROM_SOURCE) + metrics.get(Counter.BYTES_FROM_DISK) < LOOKUP_BYTES;
    }

    /** Only the disk tier tells a lookup from a scan. */
    private Reading reading() {
        return MeteredReads.readingOf(request, !cache.hasDisk() || isLookup() ? Reading.LOOKUP : Reading.SCAN);
    }

    void count(Tier tier, long bytes) {
        metered.bytesRead(tier, bytes);
    }

    /** Returns a range of a read, or null if it has yet to arrive. */
    public @Nullable PinnedBytes bytes(PinnedRead read, int range) {
        try {
            return isDone(read.ready()) ? read.bytes(range) : null;
        } catch (EOFException e) {
            throw new Damage("it is truncated", e);
        } catch (NoSuchFileException | FileNotFoundException e) {
            throw new TarnException(
                    ErrorKind.NOT_FOUND, "it does not exist. If it was just removed, run the statement again.", e);
        } catch (IOException e) {
            throw new TarnException(ErrorKind.IO, e.toString(), e);
        }
    }

    /** Returns whether a future is done, and otherwise notes that the reader waits for it. */
    public boolean isDone(CompletableFuture<?> future) {
        if (future.isDone()) {
            return true;
        }
        awaited = future;
        return false;
    }

    /** Does without whatever has yet to arrive. */
    public void stopWaiting() {
        awaited = null;
    }

    public boolean isWaiting() {
        return awaited != null;
    }

    /** Returns what the reader waits for, if anything, and forgets it. */
    public @Nullable CompletableFuture<?> takeAwaited() {
        CompletableFuture<?> future = awaited;
        awaited = null;
        return future;
    }

    /** Returns the error for users of a failure to decode this file. */
    public TarnException explain(RuntimeException failure) {
        String start = "Cannot read Parquet file " + source.name() + ": ";
        if (failure instanceof TarnException known) {
            return new TarnException(known.kind(), start + known.getMessage(), known);
        }
        if (failure instanceof ArithmeticException) {
            return new TarnException(ErrorKind.OUT_OF_RANGE, start + "a value does not fit its column's type", failure);
        }
        if (failure instanceof Damage) {
            return new TarnException(
                    ErrorKind.CORRUPT_FILE,
                    start + failure.getMessage() + ". Restore the file or write it again.",
                    failure);
        }
        return Failures.translate(failure);
    }
}
