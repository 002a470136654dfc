package dev.tarn.internal.vector.data.memory;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecyclerTest {
    private static final long MIB = 1 << 20;

    @Test
    void aBlockThatNobodyTookForAWholePeriodIsFreed() {
        try (RootAllocator allocator = new RootAllocator()) {
            Recycler recycler = new Recycler(allocator, 64 * MIB);
            recycler.allocate(MIB).close();
            recycler.allocate(2 * MIB).close();
            recycler.dropUnused();
            assertThat(recycler.bytes()).isEqualTo(3 * MIB);

            recycler.allocate(MIB).close();
            recycler.dropUnused();
            assertThat(recycler.bytes()).isEqualTo(MIB);
            recycler.dropUnused();
            assertThat(recycler.bytes()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void freedBlocksRaiseThePeakOnlyOnceAQueryIsRepeated(boolean repeated) {
        try (MemoryBudget budget = new MemoryBudget(1024 * MIB);
                Arena arena = budget.newArena()) {
            if (repeated) {
                budget.newShare(512 * MIB, "share").noteRepeat();
            }
            try (Buffer first = arena.newBuffer()) {
                first.ensure(16 * MIB);
            }
            arena.newBuffer().ensure(20 * MIB);
            assertThat(budget.recycledBytes()).isEqualTo(repeated ? 16 * MIB : 0);
        }
    }
}
