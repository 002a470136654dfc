package dev.tarn.internal.vector.simd;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IntKernelsTest {
    @Test
    void theTestsRunWithSimd() {
        assertThat(IntKernels.get(true)).isNotSameAs(IntKernels.get(false));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void findsExactlyTheWantedValuesEvenInPlace(boolean simd) {
        Random random = new Random(7);
        for (int round = 0; round < 2000; round++) {
            int range = 1 << random.nextInt(10);
            int[] values = random.ints(300, -range, range).toArray();
            int[] wanted = random.ints(random.nextInt(7), -range, range).toArray();
            int count = random.nextInt(values.length + 1);
            int[] expected = IntStream.range(0, count)
                    .filter(i -> Arrays.stream(wanted).anyMatch(each -> each == values[i]))
                    .toArray();
            int[] positions = round % 2 == 0 ? values : new int[count];
            int found = IntKernels.get(simd).findAny(values, count, wanted, positions);
            assertThat(Arrays.copyOf(positions, found)).isEqualTo(expected);
        }
    }
}
