package dev.tarn.internal.vector.data.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.arrow.memory.RootAllocator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecyclerTest {
    private static final long MIB = 1 << 20;

    @Test
    void aBlockThatNobodyTookForAWholePeriodIsFreed() {
        try (RootAllocator allocator = new RootAllocator()) {
            Recycler recycler = new Recycler(allocator, new LargeBlocks(Runnable::run), 64 * MIB);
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

    @Test
    void largeBlocksAreFreedInTheBackgroundAndCountAsFreeAtOnce() {
        List<Runnable> background = new ArrayList<>();
        try (MemoryBudget budget =
                new MemoryBudget(64 * MIB, HeapBudget.shared(), spare -> {}, Path.of("unused"), background::add)) {
            try (Arena arena = budget.newArena()) {
                Buffer buffer = arena.newBuffer();
                buffer.ensure(MIB);
                buffer.setLong(0, 42);
                buffer.ensure(20 * MIB);
                buffer.ensure(40 * MIB);
                assertThat(buffer.getLong(0)).isEqualTo(42);
            }
            assertThat(budget.usedBytes()).isZero();
            assertThat(background).hasSize(1);
        }
        // Closing has done their work.
        background.forEach(Runnable::run);
    }
}
