package dev.tarn.internal.vector.table.lake;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/**
 * Removes from one table's files every trace of what was deleted, overwritten or dropped before it began. For one thread;
 * its methods block, and are called once each, in order.
 *
 * <p>Only {@link #remove} does anything that cannot be undone. So a caller with several tables takes all of them through
 * one step before any takes the next. A purge that stops at any point leaves the rows as they are, and can be run again.
 */
public interface Purge {
    /**
     * How far a purge may go.
     *
     * @param maxWait how long each step waits for readers and writers to move on
     * @param orphansBefore a file of another engine's that no snapshot names is an orphan if it is older
     * @param ignoreReplicas whether to go ahead though a replica will still have what was erased
     */
    record Options(Duration maxWait, Instant orphansBefore, boolean ignoreReplicas) {}

    record Summary(long filesRewritten, long snapshotsExpired, long filesRemoved, long bytesRemoved) {}

    /** Describes what is known to be in the way, each with its remedy. It changes nothing. */
    List<String> check();

    /** Commits a snapshot that has the same rows, and no trace of any others. Returns what is in the way of that. */
    List<String> rewrite();

    /** Waits until nobody needs the snapshots before that one. Returns what is still in the way. */
    List<String> await();

    /** Removes those snapshots, and all files that the later ones do not need. */
    Summary remove();

    /** Returns the failure of a purge that has some things in its way. */
    static TarnException refusal(String table, List<String> obstacles) {
        return new TarnException(
                ErrorKind.IN_USE, "Table %s is not purged:\n- %s".formatted(table, String.join("\n- ", obstacles)));
    }
}
