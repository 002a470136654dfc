package dev.tarn;

import dev.tarn.internal.job.JobHooks;
import java.time.LocalDateTime;
import java.util.List;

/** What the query of a job returned at one tick. Immutable. */
public final class JobResult {
    private final JobHooks.Output output;

    JobResult(JobHooks.Output output) {
        this.output = output;
    }

    /** Returns the job's name, in lower case. */
    public String job() {
        return output.job();
    }

    /** Returns the value of {@code :tick}. */
    public LocalDateTime tick() {
        return output.tick();
    }

    /** Returns the rows, in the query's order. */
    public List<Row> rows() {
        return output.rows().stream().map(Row::new).toList();
    }
}
