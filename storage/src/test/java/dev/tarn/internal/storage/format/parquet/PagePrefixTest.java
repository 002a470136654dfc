package dev.tarn.internal.storage.format.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanMetrics.Counter;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.Table;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Lookups in pages of a megabyte, as parquet-java writes them, which are decompressed only in part. */
class PagePrefixTest {
    private static final int ROWS = 40_000;
    private static final int DEVICES = 8_000;

    @TempDir
    Path directory;

    @Test
    void aLookupGetsItsValuesHoweverTheirLengthsAreSpread() {
        Random random = new Random(5);
        List<List<Object>> written = new ArrayList<>();
        Path file = TestFiles.write(
                directory.resolve("f.parquet"),
                "required int32 device; optional binary even; optional binary uneven; required binary same;",
                ROWS,
                settings -> settings.withCompressionCodec(CompressionCodecName.ZSTD)
                        .withDictionaryEncoding(false)
                        .withDictionaryEncoding("device", true),
                (row, n) -> {
                    int device = random.nextInt(DEVICES);
                    String even = random.nextInt(5) == 0 ? null : ("/item/" + random.nextLong()).repeat(3);
                    // The long values come first, so that a guess from the row's number falls short.
                    String uneven =
                            n % 20_000 < 2_000 ? ("" + random.nextLong()).repeat(20) : n % 3 == 0 ? null : "" + n;
                    String same = "\0".repeat(40);
                    row.append("device", device).append("same", same);
                    if (even != null) {
                        row.append("even", even);
                    }
                    if (uneven != null) {
                        row.append("uneven", uneven);
                    }
                    written.add(Arrays.asList((long) device, bytes(even), bytes(uneven), bytes(same)));
                });
        try (Reading reading = new Reading(64 << 20)) {
            Table table = reading.open(file);
            long[] decoded = new long[2];
            for (int lookup = 0; lookup < 40; lookup++) {
                Long device = (long) lookup / 2;
                Set<Shortcut> shortcuts = Shortcut.all();
                shortcuts.remove(Shortcut.PAGE_CACHE);
                if (lookup % 2 == 1) {
                    shortcuts.remove(Shortcut.PAGE_PREFIX);
                }
                ScanRequest request = new ScanRequest(
                        Reading.allColumns(table),
                        List.of(DomainCondition.in(0, device)),
                        null,
                        shortcuts,
                        new ScanMetrics());
                assertThat(reading.rows(table, request))
                        .containsExactlyInAnyOrderElementsOf(written.stream()
                                .filter(row -> row.get(0).equals(device))
                                .toList());
                decoded[lookup % 2] += request.metrics().get(Counter.DECODED_BYTES);
            }
            assertThat(decoded[0]).as("bytes of whole pages").isLessThan(decoded[1] * 3 / 4);
        }
    }

    private static Bytes bytes(String text) {
        return text == null ? null : Bytes.utf8(text);
    }
}
