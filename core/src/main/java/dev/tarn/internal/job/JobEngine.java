package dev.tarn.internal.job;

import dev.tarn.internal.vector.table.lake.LakeTable;
import java.time.LocalDateTime;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What jobs need of the engine that runs their SQL. Thread-safe. */
public interface JobEngine {
    /**
     * What planning a job's statement shows.
     *
     * @param inputs text that changes whenever its tables do
     * @param whyNotRepeatable the harm in running a tick twice, with the remedy; null if there is none
     * @param hasOutput whether it is a query or an INSERT, whose rows can be checked and compared
     * @param target the table into which it inserts
     * @param takesTickForInstant whether it compares the tick with zoned timestamps, or stores it as one
     */
    record Facts(
            String inputs,
            @Nullable String whyNotRepeatable,
            boolean hasOutput,
            @Nullable String target,
            boolean takesTickForInstant) {}

    /** Plans a job's statement and checks for some tick, and fails if they are unsound. */
    Facts inspect(Job job, LocalDateTime tick);

    /** Runs a job's statement, and reports to the attempt. */
    void run(Job job, Attempt attempt);

    /** Finds a table by its full name. */
    Optional<LakeTable> table(String name);

    /** Cancels the statements that are running, and refuses any more. */
    void stop();
}
