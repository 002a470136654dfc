package dev.tarn.internal.storage.format.inverted;

import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.cache.ByteRange;
import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.cache.PinnedRead;
import dev.tarn.internal.cache.Reading;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.scan.MeteredReads;
import dev.tarn.internal.vector.table.ScanRequest;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** One scan's way to the bytes of an index file, through the block cache. */
record IndexInput(BlockCache cache, ByteSource source, ScanRequest request) {
    /** Makes something of the ranges of a read, while they are pinned. */
    interface Parser<T> {
        T parse(PinnedRead read) throws IOException;
    }

    /** Fails with {@code CORRUPT_FILE} only if the bytes have come, and are wrong. */
    <T> CompletableFuture<T> read(List<ByteRange> ranges, Parser<T> parser) {
        PinnedRead read = cache.read(
                source, ranges, new MeteredReads(request.metrics()), MeteredReads.readingOf(request, Reading.LOOKUP));
        return read.ready().handle((ready, failure) -> {
            try (read) {
                if (failure != null) {
                    throw new CompletionException(failure);
                }
                try {
                    return parser.parse(read);
                } catch (IOException | RuntimeException e) {
                    throw FileFailures.reading(source.name(), e);
                }
            }
        });
    }
}
