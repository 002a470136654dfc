package dev.tarn.internal.ingest;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.catalog.Metadata;
import dev.tarn.internal.session.Client;
import dev.tarn.internal.settings.Settings;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.workload.BackgroundMaintenance;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** The ingests that are running in one engine, which end before it does. Thread-safe. */
public final class Ingests {

    private final Parts parts;
    private final Set<Ingestion> running = ConcurrentHashMap.newKeySet();
    private boolean closed;

    /**
     * What each ingest works with.
     *
     * @param budget where appended rows wait
     * @param engineWrites a count that rises whenever the engine may have changed a table
     */
    public record Parts(
            Settings settings,
            Metadata metadata,
            Supplier<Client> connecting,
            MemoryBudget budget,
            BackgroundMaintenance maintenance,
            LongSupplier engineWrites) {}

    public Ingests(Parts parts) {
        this.parts = parts;
    }

    public synchronized Ingestion start(IngestRequest request) {
        parts.settings().checkWritable("Ingest");
        if (closed) {
            throw new TarnException(ErrorKind.MISUSE, "Tarn is closed");
        }
        Ingestion ingestion = new Ingestion(parts, request, running::remove);
        running.add(ingestion);
        ingestion.start();
        return ingestion;
    }

    /** Refuses new ingests, and returns those that are running, for the caller to close. */
    public synchronized List<Ingestion> shut() {
        closed = true;
        return List.copyOf(running);
    }
}
