package dev.tarn.internal.ingest;

import dev.tarn.internal.settings.IngestSettings;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.table.change.Written;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Decides when to make a checkpoint: as late as freshness allows, so that files grow, and no later than they reach the
 * table's target size. It predicts both the time and the files of a checkpoint from the last one. For one thread.
 */
final class Pace {
    /** Below this, a checkpoint's time goes into files and commits and hardly depends on its size. */
    private static final long SMALL_BYTES = 16 << 20;

    /** Aiming at the target itself would leave a sliver of a file in every bucket that went over. */
    private static final double AIM = 0.9;

    /** A mean file below this part of the target is worth a warning. */
    private static final double SHORT = 0.4;

    private static final double TIME_MARGIN = 1.5;

    private final IngestSettings settings;
    private final long freshness;
    private final long targetFileBytes;

    private long lastBytes = SMALL_BYTES;
    private long lastNanos = Duration.ofSeconds(1).toNanos();

    /** The input that fills the fullest bucket's file. Until it is measured, assume one bucket and no compression. */
    private long bytesForTarget;

    /** Why a checkpoint is made. */
    enum Cause {
        FRESHNESS,
        CHECKPOINT_SIZE,
        TARGET_SIZE,
        DEMAND
    }

    Pace(IngestSettings settings, long targetFileBytes) {
        this.settings = settings;
        this.freshness = settings.freshness().toNanos();
        this.targetFileBytes = targetFileBytes;
        this.bytesForTarget = targetFileBytes;
    }

    /** Returns the most that may gather. A row can wait for two checkpoints, so each gets half of the freshness. */
    long room() {
        long writable =
                Math.max(SMALL_BYTES, (long) ((double) lastBytes / (double) lastNanos * (double) freshness / 2));
        return Math.min(writable, Math.min(bytesForTarget, settings.checkpointSize()));
    }

    /** Returns null if the rows can wait longer. */
    @Nullable
    Cause due(long bytes, long ageNanos) {
        if (bytes >= bytesForTarget) {
            return Cause.TARGET_SIZE;
        }
        if (bytes >= settings.checkpointSize()) {
            return Cause.CHECKPOINT_SIZE;
        }
        double writing = (double) lastNanos * Math.max(1, (double) bytes / (double) lastBytes);
        return bytes >= room() || (double) (ageNanos + pollNanos()) + TIME_MARGIN * writing >= (double) freshness
                ? Cause.FRESHNESS
                : null;
    }

    /** Returns how often to ask whether a checkpoint is due. */
    long pollNanos() {
        return Math.max(
                Duration.ofMillis(2).toNanos(),
                Math.min(freshness / 20, Duration.ofMillis(500).toNanos()));
    }

    void learn(long bytes, long nanos, Written written) {
        lastBytes = Math.max(SMALL_BYTES, bytes);
        lastNanos = Math.max(1, nanos);
        if (bytes > 0 && written.fullestBucketBytes() > 0) {
            bytesForTarget = Math.max(1, (long)
                    (AIM * (double) bytes * (double) targetFileBytes / (double) written.fullestBucketBytes()));
        }
    }

    /** Says which of the user's wishes a checkpoint failed. */
    List<String> warnings(Cause cause, Duration lag, Written written) {
        List<String> warnings = new ArrayList<>();
        if (lag.compareTo(settings.freshness()) > 0) {
            warnings.add(
                    "Rows took %,d ms to become visible, past the freshness of %,d ms. Raise freshness or threads, or write to fewer buckets."
                            .formatted(lag.toMillis(), settings.freshness().toMillis()));
        }
        boolean limited = cause == Cause.FRESHNESS || cause == Cause.CHECKPOINT_SIZE;
        if (limited && written.files() > 0 && (double) written.meanFileBytes() < SHORT * (double) targetFileBytes) {
            warnings.add(
                    "Files average %s, short of the target of %s, because no more rows come within %s. Raise that, use fewer buckets, or leave it to compaction."
                            .formatted(
                                    ByteSizes.format(written.meanFileBytes()),
                                    ByteSizes.format(targetFileBytes),
                                    cause.name().toLowerCase(Locale.ROOT)));
        }
        return warnings;
    }
}
