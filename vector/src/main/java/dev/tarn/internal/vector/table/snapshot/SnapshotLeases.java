package dev.tarn.internal.vector.table.snapshot;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.table.Table;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongToIntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The snapshots that one engine is reading, which its own expiry must leave alone. Thread-safe. */
public final class SnapshotLeases {
    /*
     * A lease on a snapshot also holds all later ones, since Paimon expires in order.
     *
     * A reader learns the latest snapshot first and leases it second, and expiry may slip in between. So expiry notes a
     * numbered claim before it deletes, and a reader that finds its snapshot under a claim newer than its look, looks again.
     */
    private final Set<Holder> holders = new HashSet<>();
    private final Map<String, Claim> claims = new HashMap<>();
    private final Set<String> expiring = new HashSet<>();
    private volatile long claimsMade;

    private record Claim(long number, long below) {}

    /** Takes what messages call the holder, such as "statement 7". */
    public Holder newHolder(String name) {
        return new Holder(name);
    }

    /** Returns the names of those who hold a snapshot below {@code below} now, and still do when it is asked. */
    public synchronized Supplier<List<String>> watchHolders(String table, long below) {
        Predicate<Holder> holds = holder -> holder.lowest.getOrDefault(table, below) < below;
        List<Holder> watched = holders.stream().filter(holds).toList();
        return () -> {
            synchronized (this) {
                return watched.stream()
                        .filter(holds)
                        .map(holder -> holder.name)
                        .distinct()
                        .sorted()
                        .toList();
            }
        };
    }

    /** Runs {@code expiry} on the snapshots below {@code wanted}, or below the lowest that is leased. */
    public int expire(String table, long wanted, LongToIntFunction expiry) {
        try {
            return expiry.applyAsInt(claim(table, wanted));
        } finally {
            synchronized (this) {
                expiring.remove(table);
                notifyAll();
            }
        }
    }

    private synchronized long claim(String table, long wanted) {
        long below = holders.stream()
                .mapToLong(holder -> holder.lowest.getOrDefault(table, wanted))
                .reduce(wanted, Math::min);
        long number = claimsMade + 1;
        claims.put(table, new Claim(number, below));
        claimsMade = number;
        expiring.add(table);
        return below;
    }

    /** The leases of one statement, session or round of maintenance. */
    public final class Holder implements AutoCloseable {
        private final Map<String, Long> lowest = new HashMap<>();
        private final Set<SnapshotTable> tables = new LinkedHashSet<>();
        private final String name;

        private Holder(String name) {
            this.name = name;
        }

        /** Leases the snapshot of the table that {@code pinning} finds to be the latest. */
        public <T extends Table> Optional<T> pin(Supplier<Optional<T>> pinning) {
            while (true) {
                long seen = claimsMade;
                Optional<T> found = pinning.get();
                if (!(found.orElse(null) instanceof SnapshotTable table) || holdUnlessClaimed(table, seen)) {
                    return found;
                }
            }
        }

        private boolean holdUnlessClaimed(SnapshotTable table, long seen) {
            synchronized (SnapshotLeases.this) {
                Claim claim = claims.get(table.directory());
                boolean free = claim == null || claim.number() <= seen || claim.below() <= table.snapshotId();
                if (free) {
                    hold(table);
                }
                return free;
            }
        }

        /** Leases what {@code deriving} makes of a table's history: one snapshot, or else all that are left. */
        public Table derive(SnapshotTable table, Supplier<Table> deriving) {
            try (Holder meanwhile = new Holder(name)) {
                meanwhile.holdAll(table.directory());
                Table derived = deriving.get();
                if (derived instanceof SnapshotTable version) {
                    hold(version);
                } else {
                    holdAll(table.directory());
                }
                return derived;
            }
        }

        private void holdAll(String table) {
            synchronized (SnapshotLeases.this) {
                holders.add(this);
                lowest.put(table, 0L);
                try {
                    while (expiring.contains(table)) {
                        SnapshotLeases.this.wait();
                    }
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw Failures.cancelled();
                }
            }
        }

        /** Leases a snapshot that another holder has. */
        public void hold(SnapshotTable table) {
            synchronized (SnapshotLeases.this) {
                holders.add(this);
                tables.add(table);
                lowest.merge(table.directory(), table.snapshotId(), Math::min);
            }
        }

        /** Returns a failure in better words, if it comes of another engine having expired one of these snapshots. */
        public TarnException explain(TarnException failure) {
            if (failure.kind() == ErrorKind.SNAPSHOT_EXPIRED) {
                return failure;
            }
            List<SnapshotTable> read;
            synchronized (SnapshotLeases.this) {
                read = List.copyOf(tables);
            }
            return read.stream()
                    .filter(table -> table.hasLostFileToExpiry(failure))
                    .findFirst()
                    .map(table -> new TarnException(
                            ErrorKind.SNAPSHOT_EXPIRED,
                            "Snapshot %d of table %s was expired by another engine while it was being read. Start again from the latest, and for longer reads raise 'snapshot.time-retained' or create a tag."
                                    .formatted(table.snapshotId(), table.name()),
                            failure))
                    .orElse(failure);
        }

        /** Ends all leases. The holder may take new ones. */
        @Override
        public void close() {
            synchronized (SnapshotLeases.this) {
                holders.remove(this);
                lowest.clear();
                tables.clear();
            }
        }
    }
}
