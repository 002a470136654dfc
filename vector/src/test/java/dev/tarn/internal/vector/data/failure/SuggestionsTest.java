package dev.tarn.internal.vector.data.failure;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SuggestionsTest {
    private static final List<String> KNOWN =
            List.of("list_slice", "list_min", "date_sub", "lower", "amount", "timestamp");

    @ParameterizedTest
    @CsvSource({
        "lsit_slice, list_slice",
        "lst_slce, list_slice",
        "datesub, date_sub",
        "LOWR, lower",
        "amuont, amount",
        "timstmp, timestamp"
    })
    void offersWhatASlipWouldExplain(String typed, String meant) {
        assertThat(Suggestions.didYouMean(typed, KNOWN)).isEqualTo(" Did you mean '" + meant + "'?");
    }

    @ParameterizedTest
    @ValueSource(strings = {"time_slice", "list_max", "list_size", "loved", "count"})
    void offersNoOtherWord(String typed) {
        assertThat(Suggestions.didYouMean(typed, KNOWN)).isEmpty();
    }
}
