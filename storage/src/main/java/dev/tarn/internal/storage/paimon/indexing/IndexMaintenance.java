package dev.tarn.internal.storage.paimon.indexing;

import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.inverted.IndexPlace;
import dev.tarn.internal.storage.paimon.lock.TableLocks;
import dev.tarn.internal.storage.paimon.snapshot.Commits;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Keeps one table's index files in step with what any engine commits and expires, a round at a time. For one thread; its methods block. */
public final class IndexMaintenance {
    /** A round starts on no more files after so many bytes of them, so that a backlog holds up neither compaction nor other tables. */
    private static final long BYTES_PER_ROUND = 1 << 30;

    /** How long a file that failed is left alone, and how long other builds are left to do what they may be doing already. */
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    /** Deleting a tag, or killing a build, leaves no sign that costs less to see than a sweep. */
    private static final Duration SWEEP_INTERVAL = Duration.ofHours(1);

    /** A sweep lists the whole table, so it waits this many times as long as the last one took. */
    private static final int SWEEP_PAUSE = 100;

    private final Map<IndexPlace, TarnException> failures = new HashMap<>();

    /** The table as it was when all its files had last been tried, unless more is known to be missing. */
    private @Nullable PaimonTable done;

    private Instant retryAt = Instant.MAX;
    private @Nullable Instant yieldingSince;

    private List<Object> sweptState = List.of();
    private Instant sweptAt = Instant.EPOCH;
    private Duration sweepTook = Duration.ZERO;

    /** Builds what is missing or was found damaged, newest first. It throws for as long as any file keeps failing. */
    public void build(TableDefinition table, WriteContext context, Instant now) {
        if (table.indexes().isEmpty()) {
            return;
        }
        Indexer indexer = new Indexer(table, context);
        try {
            if (table.readers().indexes().removeDamaged(table.location())) {
                done = null;
            }
            if (!now.isBefore(retryAt)) {
                failures.clear();
                retryAt = Instant.MAX;
                done = null;
            }
            if (!isDone(table.latest()) && !yields(table, now)) {
                buildSome(indexer, now);
            }
        } catch (IOException e) {
            throw FileFailures.writing(table.name(), e);
        }
        indexer.check(failures);
    }

    private boolean isDone(PaimonTable latest) {
        return done != null
                && Objects.equals(done.snapshot(), latest.snapshot())
                && done.definition().indexes().equals(latest.definition().indexes());
    }

    private boolean yields(TableDefinition table, Instant now) throws IOException {
        Instant since = Objects.requireNonNullElse(yieldingSince, now);
        boolean yields = now.isBefore(since.plus(PATIENCE))
                && table.locks().earliestStart(TableLocks.Activity.INDEXING).isPresent();
        yieldingSince = yields ? since : null;
        return yields;
    }

    private void buildSome(Indexer indexer, Instant now) {
        AtomicReference<@Nullable PaimonTable> covered = new AtomicReference<>();
        failures.putAll(indexer.build(latest -> {
            List<IndexTarget> wanted = Indexer.possible(latest, missing(latest)).stream()
                    .filter(target -> !failures.containsKey(target.place()))
                    .sorted(Comparator.comparingLong(
                            target -> -target.file().meta().creationTimeEpochMillis()))
                    .toList();
            int count = 0;
            for (long bytes = 0; count < wanted.size() && bytes < BYTES_PER_ROUND; count++) {
                bytes += wanted.get(count).dataBytes();
            }
            covered.set(count == wanted.size() ? latest : null);
            return wanted.subList(0, count);
        }));
        done = covered.get();
        if (!failures.isEmpty() && retryAt.equals(Instant.MAX)) {
            retryAt = now.plus(PATIENCE);
        }
    }

    /** Goes by the commits since the last round, unless those do not tell. */
    private List<IndexTarget> missing(PaimonTable latest) {
        TableDefinition table = latest.definition();
        PaimonTable before = done;
        boolean continues = before != null
                && before.definition().indexes().equals(table.indexes())
                && Commits.find(table, before.snapshotId()).equals(Optional.ofNullable(before.snapshot()));
        return Optional.ofNullable(before)
                .filter(unused -> continues)
                .flatMap(last -> AddedFiles.since(last.snapshotId() + 1, any -> true, latest))
                .map(added -> IndexCensus.missingAmong(table, added))
                .orElseGet(() -> new IndexCensus(latest, table.indexes()).missing());
    }

    /** Removes the dead index files, if snapshots have expired or the schema has changed since it last did. */
    public void sweep(TableDefinition table, Instant now) {
        List<Object> state = table.indexes().isEmpty()
                ? List.of(table.stored().id())
                : Arrays.asList(
                        table.stored().id(), table.paimon().snapshotManager().earliestSnapshotId());
        if (now.isBefore(
                sweptAt.plus(state.equals(sweptState) ? SWEEP_INTERVAL : sweepTook.multipliedBy(SWEEP_PAUSE)))) {
            return;
        }
        long began = System.nanoTime();
        try {
            new IndexSweep(table).orphans(Instant.ofEpochMilli(Long.MAX_VALUE), false);
        } catch (IOException e) {
            throw FileFailures.writing(table.name(), e);
        }
        sweptState = state;
        sweptAt = now;
        sweepTook = Duration.ofNanos(System.nanoTime() - began);
    }
}
