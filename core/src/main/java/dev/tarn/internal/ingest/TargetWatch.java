package dev.tarn.internal.ingest;

import dev.tarn.internal.vector.table.lake.LakeTable;
import java.io.IOException;
import java.time.Duration;
import java.util.function.LongSupplier;

/**
 * Notices when an ingest's table is altered. Thread-safe.
 *
 * <p>Appends are too many to ask the store for each. So it is asked after any write of this engine, and otherwise once in a short
 * while, for the sake of other processes.
 */
final class TargetWatch {
    private static final Duration LOCAL_INTERVAL = Duration.ofMillis(1);
    private static final Duration REMOTE_INTERVAL = Duration.ofSeconds(1);

    private final LongSupplier engineWrites;
    private final long intervalNanos;
    private volatile Look last;

    private record Look(TargetColumns columns, long writes, long nanos) {}

    /** @param engineWrites counts the statements of this engine that may have changed something */
    TargetWatch(LakeTable table, LongSupplier engineWrites) {
        this.engineWrites = engineWrites;
        this.intervalNanos = (table.isRemote() ? REMOTE_INTERVAL : LOCAL_INTERVAL).toNanos();
        this.last = new Look(TargetColumns.of(table), -1, System.nanoTime());
    }

    TargetColumns recent() {
        Look look = last;
        return isRecent(look) ? look.columns() : lookUnlessRecent();
    }

    private boolean isRecent(Look look) {
        return look.writes() == engineWrites.getAsLong() && System.nanoTime() - look.nanos() < intervalNanos;
    }

    private synchronized TargetColumns lookUnlessRecent() {
        return isRecent(last) ? last.columns() : latest();
    }

    /** Asks the store. If that fails, rows go on gathering under the known columns, and the next checkpoint reports the failure. */
    synchronized TargetColumns latest() {
        long writes = engineWrites.getAsLong();
        long began = System.nanoTime();
        TargetColumns columns = last.columns();

        try {
            if (columns.table().isAltered()) {
                columns = columns.next(columns.table().latest());
            }
        } catch (IOException | RuntimeException unreachable) {
            began = System.nanoTime();
        }
        last = new Look(columns, writes, began);
        return columns;
    }
}
