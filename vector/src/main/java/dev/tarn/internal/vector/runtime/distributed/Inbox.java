package dev.tarn.internal.vector.runtime.distributed;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.operator.spill.RowBytes;
import dev.tarn.internal.vector.operator.spill.Spill;
import dev.tarn.internal.vector.operator.spill.Spool;
import dev.tarn.internal.vector.table.BatchTable;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** The rows that one task has been sent, in memory or spilled, as tables for its plan. For one thread. */
public final class Inbox {
    private final Arena arena;
    private final Map<Integer, Rows> byFragment = new HashMap<>();

    private record Rows(List<Field> fields, Spool spool, LongAdder count) {}

    public Inbox(Fragment fragment, Arena arena) {
        this.arena = arena;
        for (Fragment.Input input : fragment.inputs()) {
            if (input instanceof Fragment.Received received) {
                byFragment.put(received.fragment(), newRows(received.fields()));
            }
        }
    }

    private Rows newRows(List<Field> fields) {
        Spill spill = new Spill(arena.budget().spillDirectory());
        return new Rows(fields, new Spool(Field.types(fields), spill, arena.newChild()), new LongAdder());
    }

    /** Takes what an {@link Outbox} of an earlier fragment has given. */
    public void add(int fragment, byte[] bytes) {
        Rows rows = byFragment.get(fragment);
        if (rows == null) {
            throw new TarnException(ErrorKind.MISUSE, "This stage takes no pieces from stage %d.".formatted(fragment));
        }
        add(rows, bytes);
    }

    private void add(Rows rows, byte[] bytes) {
        Sink.Intake intake = rows.spool().newIntake();
        RowBytes.read(bytes, Field.types(rows.fields()), arena, batch -> {
            intake.add(batch);
            rows.count().add(batch.rows());
        });
    }

    /** Call it once all has been added. */
    public Table table(Fragment.Received input) {
        return table("stage " + input.fragment(), requireNonNull(byFragment.get(input.fragment())));
    }

    public Table table(Fragment.Enclosed input) {
        Rows rows = newRows(input.fields());
        add(rows, input.rows().array());
        return table("enclosed rows", rows);
    }

    private static Table table(String name, Rows rows) {
        return new BatchTable(name, TableSchema.of(rows.fields()), rows.count().sum(), 1, () -> rows.spool()::read);
    }
}
