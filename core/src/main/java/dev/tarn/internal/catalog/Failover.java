package dev.tarn.internal.catalog;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.catalog.Warehouse;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Knows whether queries must go to the standby. While they must, it keeps trying the primary in the background. Thread-safe. */
public final class Failover {
    /** The statement that starts a probe waits so long for it. A primary that is back answers sooner. */
    private static final long PATIENCE_MILLIS = 200;

    private final Warehouse primary;
    private final Warehouse standby;
    private final Executor io;
    private final AtomicBoolean probing = new AtomicBoolean();
    private volatile @Nullable String outage;

    public Failover(Warehouse primary, Warehouse standby, Executor io) {
        this.primary = primary;
        this.standby = standby;
        this.io = io;
    }

    public Warehouse standby() {
        return standby;
    }

    /** Returns why the primary is down, if it is known to be. */
    public Optional<String> outage() {
        if (outage == null) {
            return primary.isMissing() ? probe() : Optional.empty();
        }
        if (probing.compareAndSet(false, true)) {
            Failures.await(CompletableFuture.supplyAsync(this::probe, io)
                    .whenComplete((found, failure) -> probing.set(false))
                    .copy()
                    .completeOnTimeout(Optional.empty(), PATIENCE_MILLIS, TimeUnit.MILLISECONDS));
        }
        return Optional.ofNullable(outage);
    }

    /** Finds out now whether the primary is down. */
    public Optional<String> probe() {
        String found;
        try {
            primary.databases();
            // A warehouse that is new has no directory either, but then nothing has been copied from it.
            found = primary.isMissing() && !standby.isMissing() ? primary.location() + " is missing or empty" : null;
        } catch (TarnException e) {
            if (e.kind() != ErrorKind.IO) {
                throw e;
            }
            found = FileFailures.reason(e);
        }
        if ((found == null) != (outage == null)) {
            LoggerFactory.getLogger("dev.tarn.standby")
                    .warn(
                            "Queries now go to {}: {}",
                            (found == null ? primary : standby).location(),
                            found == null ? "the primary is back" : found);
        }
        outage = found;
        return Optional.ofNullable(found);
    }

    /** Says what a statement is served from in the primary's place. */
    public String warning(String cause, List<Table> tables) {
        String versions = tables.stream()
                .filter(LakeTable.class::isInstance)
                .map(LakeTable.class::cast)
                .filter(standby::holds)
                .map(LakeTable::describe)
                .distinct()
                .collect(Collectors.joining("; "));
        return "The primary warehouse is down (%s), so the standby %s answers%s."
                .formatted(cause, standby.location(), versions.isEmpty() ? "" : " with " + versions);
    }
}
