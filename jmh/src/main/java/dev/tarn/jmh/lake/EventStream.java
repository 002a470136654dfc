package dev.tarn.jmh.lake;

import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.jspecify.annotations.Nullable;

/** The lake's kind of events as they would arrive: within one hour, with the three event types mixed. Thread-safe. */
public final class EventStream {
    private static final long START_MILLIS =
            Instant.parse("2026-12-25T10:00:00Z").toEpochMilli();
    private static final int EVENTS_PER_MILLISECOND = 10;

    /** Made when first used. Its devices would fill a third of the heap in every other suite too. */
    private static final class Lake {
        static final LakeRows ROWS = new LakeRows(LakeSize.of(LakeSize.FULL_EVENTS));
    }

    /** Each type as often as it has tenths of the events. */
    private final List<LakeRows.Partition> partitions = Stream.of(LakeRows.EventType.values())
            .flatMap(type ->
                    Collections.nCopies(type.percent / 10, new LakeRows.Partition("20261225", "10", type, 0, 0))
                            .stream())
            .toList();

    public String deviceOf(long id) {
        return Lake.ROWS.deviceOf(id).id();
    }

    public InternalRow forPaimon(long id) {
        return LakeRows.row(event(id));
    }

    public @Nullable Object[] forTarn(long id) {
        @Nullable Object[] values = event(id);
        for (int i = 0; i < values.length; i++) {
            if (values[i] instanceof Timestamp time) {
                values[i] = time.toLocalDateTime();
            } else if (values[i] instanceof Decimal amount) {
                values[i] = amount.toBigDecimal();
            }
        }
        return values;
    }

    private @Nullable Object[] event(long id) {
        return Lake.ROWS.event(
                partitions.get((int) (id % partitions.size())), id, START_MILLIS + id / EVENTS_PER_MILLISECOND);
    }
}
