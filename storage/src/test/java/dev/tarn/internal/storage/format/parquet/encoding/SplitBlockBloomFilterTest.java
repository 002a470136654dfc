package dev.tarn.internal.storage.format.parquet.encoding;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Random;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.io.api.Binary;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SplitBlockBloomFilterTest {
    @ParameterizedTest
    @CsvSource({"1, 0.01", "100, 0.01", "5000, 0.01", "5000, 0.2"})
    void setsAndFindsTheBitsThatParquetJavaDoes(int values, double falseMatches) throws IOException {
        Random random = new Random(values);
        byte[] bits = new byte[SplitBlockBloomFilter.bytesFor(values, falseMatches)];
        SplitBlockBloomFilter ours = new SplitBlockBloomFilter(bits);
        BloomFilter theirs = new BlockSplitBloomFilter(bits.length);
        for (int i = 0; i < values; i++) {
            byte[] value = new byte[random.nextInt(70)];
            random.nextBytes(value);
            ours.add(SplitBlockBloomFilter.hash(value));
            theirs.insertHash(theirs.hash(Binary.fromConstantByteArray(value)));
        }
        ByteArrayOutputStream expected = new ByteArrayOutputStream();
        theirs.writeTo(expected);
        assertThat(bits).isEqualTo(expected.toByteArray());
        assertThat(random.longs(5000)).allMatch(hash -> ours.mightContain(hash) == theirs.findHash(hash));
        assertThat(random.longs(20_000).filter(ours::mightContain).count())
                .isLessThan((long) (2 * falseMatches * 20_000));
    }
}
