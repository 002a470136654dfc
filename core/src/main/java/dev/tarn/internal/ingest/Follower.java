package dev.tarn.internal.ingest;

import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.lake.Tail;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The feed of another table's new rows. They wait where they are, in its files. */
final class Follower implements Feed {
    private final Tail tail;
    private long since;

    Follower(Tail tail) {
        this.tail = tail;
    }

    @Override
    public @Nullable Waiting look(long room) {
        if (!tail.hasNews()) {
            since = System.nanoTime();
        }
        boolean isAll = tail.gather(room);
        return tail.hasNews() ? new Waiting(tail.bytes(), since, isAll) : null;
    }

    @Override
    public Lot take() {
        return new Followed(tail.take(), tail.offsets(), tail);
    }

    private record Followed(Table rows, Map<String, Long> offsets, Tail tail) implements Lot {
        @Override
        public Table rows(TargetColumns target) {
            return rows;
        }

        @Override
        public long rowCount() {
            return rows.estimatedRows();
        }

        @Override
        public void acknowledge() {
            tail.release(offsets);
        }
    }
}
