package dev.tarn.internal.vector.data.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class BufferTest {
    private static final long MIB = 1 << 20;

    @Test
    void aLargeBufferGrowsWithoutRoomForASecondCopy() {
        try (MemoryBudget budget = new MemoryBudget(64 * MIB);
                Arena arena = budget.newArena()) {
            Buffer buffer = arena.newBuffer();
            for (long size = MIB; size <= 48 * MIB; size += MIB) {
                buffer.ensure(size);
                buffer.putLongAt(size - Long.BYTES, size);
                assertThat(budget.usedBytes()).isEqualTo(buffer.capacity());
            }
            assertThatThrownBy(() -> buffer.ensure(65 * MIB)).hasMessageContaining("memory_limit");
            for (long size = MIB; size <= 48 * MIB; size += MIB) {
                assertThat(buffer.longAt(size - Long.BYTES)).isEqualTo(size);
            }
            buffer.close();
            assertThat(budget.usedBytes()).isZero();
            buffer.ensure(1);
            assertThat(budget.usedBytes()).isEqualTo(buffer.capacity());
        }
    }
}
