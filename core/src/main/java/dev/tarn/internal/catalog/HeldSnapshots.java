package dev.tarn.internal.catalog;

import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.lake.LakeTable;
import dev.tarn.internal.vector.table.snapshot.SnapshotLeases;
import java.util.HashMap;
import java.util.Map;

/** The tables as a session with {@code hold_snapshots} first read them. Thread-safe. */
public final class HeldSnapshots {
    private final Map<String, LakeTable> byName = new HashMap<>();
    private final SnapshotLeases.Holder leases;

    public HeldSnapshots(SnapshotLeases leases) {
        this.leases = leases.newHolder("a session with hold_snapshots");
    }

    /** Returns the version of a table that the session holds, which {@code statement} then holds too. */
    synchronized Table inPlaceOf(LakeTable latest, SnapshotLeases.Holder statement) {
        LakeTable first = byName.computeIfAbsent(latest.name(), unused -> latest);
        leases.hold(first);
        statement.hold(first);
        return first;
    }

    /** Keeps an earlier version that a statement has asked for. */
    public synchronized void keep(LakeTable version) {
        leases.hold(version);
    }

    public synchronized void release() {
        byName.clear();
        leases.close();
    }
}
