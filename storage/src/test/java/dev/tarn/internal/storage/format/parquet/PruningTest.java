package dev.tarn.internal.storage.format.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.table.Condition;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanMetrics.Counter;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.prune.Domain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each shortcut saves the work that it should, and none when it is off. */
class PruningTest {
    private static final int N = 0;
    private static final int DEVICE = 1;
    private static final int SCATTERED = 2;

    @TempDir
    static Path directory;

    private static Path file;
    private final Reading reading = new Reading();

    /** Four row groups of ten pages. Only {@code n} is in order, and only the third group has the device {@code d5x}. */
    @BeforeAll
    static void write() {
        file = TestFiles.write(
                directory.resolve("f.parquet"),
                "required int64 n; required binary device (STRING); required int64 scattered;",
                40_000,
                settings -> settings.withRowGroupRowCountLimit(10_000)
                        .withPageRowCountLimit(1000)
                        .withBloomFilterNDV("scattered", 100_000),
                (row, n) -> row.append("n", (long) n)
                        .append("device", n == 25_500 ? "d5x" : "d" + n % 10)
                        .append("scattered", scatter(n)));
    }

    private static long scatter(int n) {
        return n * 7919L % 40_009;
    }

    @AfterEach
    void nothingLeaks() {
        reading.close();
    }

    private ScanMetrics findRow25500(Condition condition, Shortcut... shortcuts) {
        ScanRequest request =
                new ScanRequest(List.of(N), List.of(condition), null, Set.of(shortcuts), new ScanMetrics());
        assertThat(reading.rows(reading.open(file), request)).containsExactly(List.of(25_500L));
        assertThat(request.metrics().get(Counter.FILES_OPENED)).isEqualTo(1);
        assertThat(request.metrics().get(Counter.ROW_GROUPS_TOTAL)).isEqualTo(4);
        return request.metrics();
    }

    private void assertKeepsOneGroup(Condition condition, Shortcut shortcut) {
        assertThat(findRow25500(condition, shortcut).get(Counter.ROW_GROUPS_KEPT))
                .isEqualTo(1);
        assertThat(findRow25500(condition).get(Counter.ROW_GROUPS_KEPT)).isEqualTo(4);
    }

    @Test
    void statisticsRuleOutRowGroups() {
        assertKeepsOneGroup(DomainCondition.in(N, 25_500L), Shortcut.ROW_GROUP_PRUNING);
    }

    @Test
    void bloomFiltersRuleOutRowGroups() {
        assertKeepsOneGroup(DomainCondition.in(SCATTERED, scatter(25_500)), Shortcut.BLOOM_FILTER_PRUNING);
    }

    @Test
    void dictionariesRuleOutRowGroups() {
        assertKeepsOneGroup(DomainCondition.in(DEVICE, Bytes.utf8("d5x")), Shortcut.DICTIONARY_PRUNING);
    }

    @Test
    void thePageIndexRulesOutPages() {
        ScanMetrics metrics = findRow25500(DomainCondition.in(N, 25_500L), Shortcut.PAGE_PRUNING);
        assertThat(metrics.get(Counter.PAGES_KEPT)).isEqualTo(1);
        assertThat(metrics.get(Counter.PAGES_TOTAL)).isEqualTo(40);
        assertThat(findRow25500(DomainCondition.in(N, 25_500L)).get(Counter.PAGES_KEPT))
                .isEqualTo(40);
    }

    @Test
    void otherColumnsAreDecodedOnlyWhereRowsSurvive() {
        assertThat(findRow25500(DomainCondition.in(DEVICE, Bytes.utf8("d5x"))).get(Counter.PAGES_KEPT))
                .isEqualTo(40 + 1);
    }

    @Test
    void aCutOffThatTightensSparesTheRestOfTheRowGroupAndTheFile() {
        DomainCondition cutOff = new DomainCondition(N, Domain.Range.NOT_NULL);
        ScanRequest request = Reading.request(List.of(N), cutOff);
        reading.forEachBatch(
                reading.open(file).scan(request).join(),
                1,
                batch -> cutOff.tighten(new Domain.Range(null, false, 19L, true, false)));
        assertThat(request.metrics().get(Counter.ROW_GROUPS_KEPT)).isEqualTo(1);
        assertThat(request.metrics().get(Counter.PAGES_KEPT)).isEqualTo(5);
    }

    @Test
    void aDescendingOrderStartsWithTheLastRowGroup() {
        ScanRequest request = new ScanRequest(
                List.of(N), List.of(), new ScanRequest.Order(N, true), Shortcut.all(), new ScanMetrics());
        assertThat(reading.rows(reading.open(file), request).get(0)).containsExactly(30_000L);
    }

    @Test
    void batchesOfARowGroupShareOneDictionary() {
        Set<Long> stamps = new HashSet<>();
        reading.forEachBatch(
                reading.open(file).scan(Reading.request(List.of(DEVICE))).join(),
                1,
                batch -> stamps.add(batch.column(0).values().stamp()));
        assertThat(stamps).hasSize(4).doesNotContain(0L);
    }

    @Test
    void aLookupKeepsItsPagesAndAPlainScanDoesNot() throws IOException {
        Table table = reading.open(file);
        reading.rows(table);
        long afterScan = reading.cache().memoryBytes();
        assertThat(afterScan).isLessThan(Files.size(file) / 4);
        findRow25500(
                DomainCondition.in(N, 25_500L),
                Shortcut.BLOCK_CACHE,
                Shortcut.FOOTER_CACHE,
                Shortcut.PAGE_PRUNING,
                Shortcut.PAGE_CACHE);
        assertThat(reading.cache().memoryBytes()).isGreaterThan(afterScan);
        ScanMetrics withoutBlocks = findRow25500(
                DomainCondition.in(N, 25_500L),
                Shortcut.FOOTER_CACHE,
                Shortcut.PAGE_PRUNING,
                Shortcut.PAGE_CACHE,
                Shortcut.INDEXES_ON_DEMAND);
        assertThat(withoutBlocks.get(Counter.BYTES_FROM_SOURCE)).isZero();
    }

    @Test
    void aReaderThatIsAbandonedAtAnyPointLetsGoOfEverything() {
        Table table = reading.open(file);
        for (int polls = 1; polls < 30; polls++) {
            ScanRequest request =
                    new ScanRequest(Reading.allColumns(table), List.of(), null, Set.of(), new ScanMetrics());
            try (Arena arena = reading.budget().newArena();
                    BatchReader reader = table.scan(request).join().newReader(arena)) {
                for (int i = 1; i < polls; i++) {
                    if (reader.poll() instanceof Poll.Blocked blocked) {
                        blocked.until().join();
                    }
                }
                reader.poll();
            }
            assertThat(reading.budget().usedBytes()).isZero();
        }
    }
}
