package dev.tarn.internal.catalog;

import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.lake.LakeTable;
import dev.tarn.internal.vector.table.snapshot.SnapshotLeases;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps the snapshots that one statement reads from expiring, until it is closed. */
public final class StatementPins implements AutoCloseable {
    private final SnapshotLeases.Holder leases;
    private volatile @Nullable HeldSnapshots session;
    private volatile boolean ended;

    public StatementPins(SnapshotLeases leases, long statement) {
        this.leases = leases.newHolder("statement " + statement + " in sys.queries");
    }

    /** Plans on the snapshots that a session holds. */
    public Statement through(HeldSnapshots held, Supplier<Statement> planning) {
        session = held;
        try {
            return planning.get();
        } finally {
            session = null;
        }
    }

    public Optional<Table> latest(Supplier<Optional<LakeTable>> pinning) {
        HeldSnapshots held = session;
        Optional<LakeTable> found = leases.pin(pinning);
        checkStillOpen();
        return found.map(table -> held == null ? table : held.inPlaceOf(table, leases));
    }

    public Table derive(LakeTable table, Supplier<Table> deriving) {
        Table derived = leases.derive(table, deriving);
        checkStillOpen();
        HeldSnapshots held = session;
        if (held != null && derived instanceof LakeTable version) {
            held.keep(version);
        }
        return derived;
    }

    /** The planner of a statement that was cancelled may get here after its end. */
    private void checkStillOpen() {
        if (ended) {
            leases.close();
            throw Failures.cancelled();
        }
    }

    /** Lets go for good. */
    public void end() {
        ended = true;
        leases.close();
    }

    public TarnException explain(TarnException failure) {
        return leases.explain(failure);
    }

    @Override
    public void close() {
        leases.close();
    }
}
