package dev.tarn.internal.storage.format.parquet.writer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.storage.format.parquet.writer.encode.ShortBounds;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class ShortBoundsTest {
    private static final int[] CHARACTERS = {0, 'a', 0x7F, 0xE9, 0x7FF, 0x8BBE, 0xD7FF, 0xFFFF, 0x1F600, 0x10FFFF};

    @Test
    void raisesTheLastByteThatCanBe() {
        assertThat(ShortBounds.lower("abc".getBytes(UTF_8), 2, true))
                .asString(UTF_8)
                .isEqualTo("ab");
        assertThat(ShortBounds.upper("abc".getBytes(UTF_8), 2, true))
                .asString(UTF_8)
                .isEqualTo("ac");
        assertThat(ShortBounds.upper(new byte[] {1, -1, 5}, 2, false)).containsExactly(2);
        assertThat(ShortBounds.upper(new byte[] {-1, -1, 5}, 2, false)).containsExactly(-1, -1, 5);
    }

    @Test
    void enclosesTextInText() {
        Random random = new Random(0);
        for (int round = 0; round < 5000; round++) {
            int[] characters = random.ints(random.nextInt(6), 0, CHARACTERS.length)
                    .map(i -> CHARACTERS[i])
                    .toArray();
            byte[] value = new String(characters, 0, characters.length).getBytes(UTF_8);
            int most = 1 + random.nextInt(10);
            byte[] lower = ShortBounds.lower(value, most, true);
            byte[] upper = ShortBounds.upper(value, most, true);
            assertThat(Arrays.compareUnsigned(lower, value)).isNotPositive();
            assertThat(Arrays.compareUnsigned(upper, value)).isNotNegative();
            assertThat(lower).hasSizeLessThanOrEqualTo(most).isEqualTo(new String(lower, UTF_8).getBytes(UTF_8));
            assertThat(upper).isEqualTo(new String(upper, UTF_8).getBytes(UTF_8));
            assertThat(upper.length <= most || Arrays.equals(upper, value)).isTrue();
        }
    }
}
