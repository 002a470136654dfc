package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Cancellation;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;

/** Gathers stored rows, of groups large or small, into full batches. */
final class RowQueue {
    private final List<Vector> columns;
    private final BiConsumer<Batch, int[]> consumer;
    private int[] rows = {};
    private int[] groups = {};
    private int count;

    /** @param consumer takes each batch, and the group of each of its rows */
    RowQueue(List<Vector> columns, BiConsumer<Batch, int[]> consumer) {
        this.columns = columns;
        this.consumer = consumer;
    }

    void add(GroupRows more, int group) {
        int room = (int) Math.min(Batch.MAX_ROWS, (long) count + more.count());
        if (room > rows.length) {
            rows = Arrays.copyOf(rows, Math.min(Batch.MAX_ROWS, 2 * room));
            groups = Arrays.copyOf(groups, rows.length);
        }
        for (int place = 0; place < more.count(); place++) {
            rows[count] = more.get(place);
            groups[count++] = group;
            if (count == Batch.MAX_ROWS) {
                flush();
            }
        }
    }

    void flush() {
        Cancellation.check();
        consumer.accept(Batch.select(columns, rows, count), groups);
        count = 0;
    }
}
