package dev.tarn.internal.ingest;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.failure.Failures;
import dev.tarn.internal.vector.memory.MemoryBudget;
import dev.tarn.internal.vector.scan.Table;
import dev.tarn.internal.vector.type.Field;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The feed that an application appends to. One backlog fills while the one before it is written, and appenders wait when it is full. Thread-safe. */
final class Inbox implements Feed {
    private final List<Field> fields;
    private final MemoryBudget budget;
    private final int readers;
    private final Offsets offsets;

    private Backlog backlog;
    private long since;
    private long room;
    private @Nullable TarnException failure;
    private boolean shut;

    /** @param readers how many threads may read a backlog; one keeps its order */
    Inbox(List<Field> fields, Map<String, Long> committed, long room, int readers, MemoryBudget budget) {
        this.fields = fields;
        this.budget = budget;
        this.readers = readers;
        this.room = room;
        this.offsets = new Offsets(committed);
        this.backlog = new Backlog(fields, budget);
    }

    /**
     * Adds a row, and returns false if it is a replay.
     *
     * @param source null for a row without an offset
     * @param whenFull asks for a checkpoint
     */
    synchronized boolean add(
            @Nullable String source, long offset, @Nullable Object[] row, long size, Runnable whenFull) {
        awaitRoom();
        if (source != null && !offsets.isNew(source, offset)) {
            return false;
        }
        backlog.add(row, size);
        if (source != null) {
            offsets.advance(source, offset);
        }
        if (backlog.rows() == 1) {
            since = System.nanoTime();
        }
        if (backlog.bytes() >= room) {
            whenFull.run();
        }
        return true;
    }

    private void awaitRoom() {
        while (true) {
            boolean full = backlog.bytes() >= room;
            if (failure != null && (full || !Checkpointer.mayPass(failure))) {
                throw Checkpointer.again(failure);
            }
            if (shut) {
                throw new TarnException(ErrorKind.MISUSE, "The ingest is closed");
            }
            if (!full) {
                return;
            }
            try {
                wait();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw Failures.cancelled();
            }
        }
    }

    /** Refuses further rows. */
    synchronized void shut() {
        shut = true;
        notifyAll();
    }

    @Override
    public synchronized @Nullable Waiting look(long newRoom) {
        if (newRoom > room) {
            notifyAll();
        }
        room = newRoom;
        return backlog.rows() == 0 ? null : new Waiting(backlog.bytes(), since, true);
    }

    @Override
    public synchronized Lot take() {
        Lot lot = new Appended(backlog, offsets.copy(), readers);
        backlog = new Backlog(fields, budget);
        notifyAll();
        return lot;
    }

    @Override
    public synchronized void setFailure(@Nullable TarnException cause) {
        failure = cause;
        notifyAll();
    }

    @Override
    public synchronized void close() {
        shut();
        backlog.close();
    }

    private record Appended(Backlog backlog, Map<String, Long> offsets, int readers) implements Lot {
        @Override
        public Table rows() {
            return backlog.asTable(readers);
        }

        @Override
        public void close() {
            backlog.close();
        }
    }
}
