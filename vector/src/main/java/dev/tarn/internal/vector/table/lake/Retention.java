package dev.tarn.internal.vector.table.lake;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Which snapshots to keep. What is null is left to the table's options. */
public record Retention(
        @Nullable Long most,
        @Nullable Long fewest,
        @Nullable Instant since,
        @Nullable Long mostDeletes) {}
