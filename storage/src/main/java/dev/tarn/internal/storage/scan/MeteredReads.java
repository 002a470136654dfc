package dev.tarn.internal.storage.scan;

import dev.tarn.internal.cache.ReadListener;
import dev.tarn.internal.cache.Reading;
import dev.tarn.internal.cache.Tier;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;

/** Counts a scan's reads. */
public record MeteredReads(ScanMetrics metrics) implements ReadListener {
    @Override
    public void bytesRead(Tier tier, long bytes) {
        metrics.add(
                switch (tier) {
                    case MEMORY -> ScanMetrics.Counter.BYTES_FROM_MEMORY;
                    case DISK -> ScanMetrics.Counter.BYTES_FROM_DISK;
                    case SOURCE -> ScanMetrics.Counter.BYTES_FROM_SOURCE;
                },
                bytes);
    }

    @Override
    public void requested() {
        metrics.noteRequest();
    }

    /** Returns how a scan reads what it would otherwise read as {@code usual}. */
    public static Reading readingOf(ScanRequest request, Reading usual) {
        if (!request.uses(Shortcut.BLOCK_CACHE)) {
            return Reading.UNCACHED;
        }
        return request.uses(Shortcut.MEMORY_TIER) ? usual : Reading.WARMING;
    }
}
