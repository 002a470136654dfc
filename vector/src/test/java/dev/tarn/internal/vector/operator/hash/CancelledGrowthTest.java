package dev.tarn.internal.vector.operator.hash;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Type;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Work that grows with a table, and not with a batch, must notice a cancellation within its step. */
class CancelledGrowthTest {
    private static final int BATCHES = 8;

    private final MemoryBudget budget = new MemoryBudget(64 << 20);
    private final Arena arena = budget.newArena();

    @AfterEach
    void close() {
        Cancellation.leave();
        arena.close();
        budget.close();
    }

    private static void assertStops(Runnable work) {
        Cancellation.enter(() -> true);
        assertThatThrownBy(work::run).hasMessage(Failures.cancelled().getMessage());
    }

    private void add(KeyLookup adder, long first, long stride) {
        LongVector keys = new LongVector(arena);
        for (int row = 0; row < Batch.MAX_ROWS; row++) {
            keys.append((first + row) * stride);
        }
        adder.lookUp(new Batch(List.of(Column.flat(keys)), Batch.MAX_ROWS), new int[Batch.MAX_ROWS]);
    }

    /** Close keys lie in an array, which the last ones do not fit. Far ones fill a hash table to the point where it doubles. */
    @ParameterizedTest
    @ValueSource(longs = {1, 1L << 40})
    void rebuildingAnIndex(long stride) {
        KeyLookup adder = new KeyTable(List.of(Type.Scalar.BIGINT), arena).newAdder();
        for (int batch = 0; batch < BATCHES; batch++) {
            add(adder, (long) batch * Batch.MAX_ROWS, stride);
        }
        assertStops(() -> add(adder, 1 << 22, stride));
    }

    @Test
    void fillingALargeBuffer() {
        Buffer buffer = arena.newBuffer();
        buffer.ensure(8 << 20);
        assertStops(() -> buffer.fill(0, 8 << 20, (byte) 0));
    }
}
