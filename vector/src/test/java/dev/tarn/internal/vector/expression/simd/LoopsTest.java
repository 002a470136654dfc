package dev.tarn.internal.vector.expression.simd;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoopsTest {
    private final Random random = new Random(7);
    private final MemoryBudget budget = new MemoryBudget(1 << 24);
    private final Arena arena = budget.newArena();

    @AfterEach
    void free() {
        arena.close();
        budget.close();
    }

    @Test
    void theTestsRunWithSimd() {
        assertThat(Loops.get(true)).isNotSameAs(Loops.get(false));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void findsExactlyTheWantedValuesEvenInPlace(boolean simd) {
        for (int round = 0; round < 2000; round++) {
            int range = 1 << random.nextInt(10);
            int[] values = random.ints(300, -range, range).toArray();
            int[] wanted = random.ints(random.nextInt(7), -range, range).toArray();
            int count = random.nextInt(values.length + 1);
            int[] expected = IntStream.range(0, count)
                    .filter(i -> Arrays.stream(wanted).anyMatch(each -> each == values[i]))
                    .toArray();
            int[] positions = round % 2 == 0 ? values : new int[count];
            int found = Loops.get(simd).findAny(values, count, wanted, positions);
            assertThat(Arrays.copyOf(positions, found)).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void unpacksEveryWidthAndWritesNothingElse(boolean simd) {
        for (int round = 0; round < 300; round++) {
            int width = round % (Loops.WIDEST + 1);
            int groups = random.nextInt(600);
            int offset = random.nextInt(9);
            byte[] bytes = new byte[offset + groups * width + Long.BYTES];
            random.nextBytes(bytes);
            BitSet bits = BitSet.valueOf(bytes);
            int[] expected = new int[8 * groups + 6];
            for (int bit = 0; bit < 8 * groups * width; bit++) {
                expected[3 + bit / width] |= bits.get(8 * offset + bit) ? 1 << bit % width : 0;
            }
            int[] values = new int[expected.length];
            Loops.get(simd).unpack(exactly(bytes), offset, width, groups, values, 3);
            assertThat(values).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void selectsWhatLiesInsideARangeOrOutside(boolean simd) {
        long[] edges = {Long.MIN_VALUE, Long.MIN_VALUE + 1, -2, -1, 0, 1, 2, Long.MAX_VALUE - 1, Long.MAX_VALUE};
        LongSupplier any = () -> random.nextBoolean() ? edges[random.nextInt(edges.length)] : random.nextLong();
        for (int round = 0; round < 500; round++) {
            LongVector values = new LongVector(arena);
            LongStream.generate(any).limit(random.nextInt(1200)).forEach(values::append);
            long[] ends = LongStream.generate(any).limit(2).sorted().toArray();
            boolean inside = random.nextBoolean();
            int[] expected = IntStream.range(0, values.size())
                    .filter(i -> (values.get(i) >= ends[0] && values.get(i) <= ends[1]) == inside)
                    .toArray();
            int[] positions = new int[values.size()];
            int found = Loops.get(simd)
                    .selectRange(Column.flat(values), values.size(), ends[0], ends[1] - ends[0], inside, positions);
            assertThat(Arrays.copyOf(positions, found)).isEqualTo(expected);
            values.close();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void findsTheFirstPairOfBytes(boolean simd) {
        for (int round = 0; round < 600; round++) {
            byte[] bytes = new byte[1 + random.nextInt(1 << random.nextInt(16))];
            int alphabet = 2 + random.nextInt(120);
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] = (byte) -random.nextInt(alphabet);
            }
            int gap = random.nextInt(33);
            int from = random.nextInt(bytes.length);
            int latest = bytes.length - 1 - gap;
            byte ignored = (byte) (random.nextInt(2) * 0x20);
            int expected = IntStream.rangeClosed(from, latest)
                    .filter(i -> (bytes[i] & ~ignored) == 0 && (bytes[i + gap] | ignored) == -1)
                    .findFirst()
                    .orElse(-1);
            assertThat(Loops.get(simd).findPair(exactly(bytes), from, latest, (byte) 0, (byte) -1, gap, ignored))
                    .isEqualTo(expected);
        }
    }

    /** Reading past the end of this fails. */
    private Buffer exactly(byte[] bytes) {
        Buffer buffer = arena.newBuffer();
        buffer.ensure(bytes.length);
        buffer.write(0, bytes, 0, bytes.length);
        return buffer.slice(0, bytes.length);
    }
}
