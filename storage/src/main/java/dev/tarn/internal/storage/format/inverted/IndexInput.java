package dev.tarn.internal.storage.format.inverted;

import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.cache.ByteRange;
import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.cache.PinnedRead;
import dev.tarn.internal.cache.Reading;
import dev.tarn.internal.storage.scan.MeteredReads;
import dev.tarn.internal.vector.table.ScanRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One scan's way to the bytes of an index file, through the block cache. */
record IndexInput(BlockCache cache, ByteSource source, ScanRequest request) {
    /** Makes something of the ranges of a read, while they are pinned. */
    interface Parser<T> {
        T parse(PinnedRead read) throws IOException;
    }

    <T> CompletableFuture<T> read(List<ByteRange> ranges, Parser<T> parser) {
        PinnedRead read = cache.read(
                source, ranges, new MeteredReads(request.metrics()), MeteredReads.readingOf(request, Reading.LOOKUP));
        return read.ready().handle((ready, failure) -> {
            try (read) {
                return parser.parse(read);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }
}
