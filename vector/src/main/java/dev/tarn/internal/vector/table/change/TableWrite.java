package dev.tarn.internal.vector.table.change;

import dev.tarn.internal.vector.data.batch.Sink;
import java.util.Map;

/**
 * One write, all or nothing. Whoever has begun it runs a query into its {@link #sink}, commits if that succeeded, and closes it
 * either way. For one thread, which is never a worker, since its methods block.
 */
public interface TableWrite extends AutoCloseable {

    /** Returns where the rows go. It is called at most once, and not at all for a write without rows. */
    Sink sink();

    /**
     * Makes the rows durable and visible, once the sink has finished.
     *
     * @param properties for the snapshot, if the write makes one
     */
    Committed commit(Map<String, String> properties);

    /** Frees the sink, and removes whatever was written but not committed. No query may still be running into it. */
    @Override
    void close();
}
