package dev.tarn.internal.storage.format.parquet.page;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.storage.format.parquet.meta.Usage;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PageAdmissionTest {
    private final Usage chunk = new Usage();

    private static ScanRequest query(boolean isNew) {
        return new ScanRequest(
                List.of(), List.of(), null, isNew ? Set.of(Shortcut.PAGE_PROBATION) : Set.of(), new ScanMetrics());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void newQueriesKeepOnlyWhatIsPopular(boolean isScan) {
        for (int scan = 1; scan <= PageAdmission.POPULAR; scan++) {
            assertThat(PageAdmission.admits(query(true), isScan, chunk)).isEqualTo(scan == PageAdmission.POPULAR);
        }
    }

    @Test
    void aRepeatedLookupKeepsWhatNobodyHasRead() {
        assertThat(PageAdmission.admits(query(false), false, chunk)).isTrue();
    }

    @Test
    void aRepeatedScanKeepsWhatAnotherHasReadButNotWhatItHasItself() {
        ScanRequest first = query(false);
        for (int piece = 0; piece < PageAdmission.POPULAR; piece++) {
            assertThat(PageAdmission.admits(first, true, chunk)).isFalse();
        }
        assertThat(PageAdmission.admits(query(false), true, chunk)).isTrue();
    }
}
