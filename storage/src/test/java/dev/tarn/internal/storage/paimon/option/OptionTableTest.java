package dev.tarn.internal.storage.paimon.option;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.storage.paimon.option.OptionRule.Alter;
import dev.tarn.internal.storage.paimon.option.OptionRule.Support;
import dev.tarn.internal.storage.paimon.option.OptionRule.Trait;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.format.OrcOptions;
import org.apache.paimon.iceberg.IcebergOptions;
import org.apache.paimon.options.ConfigOption;
import org.apache.paimon.options.ConfigOptions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class OptionTableTest {
    /** When this fails, read what Paimon's code does with the option, and add it to paimon-options.txt. */
    @Test
    void everyOptionOfPaimonHasAVerdictOfItsOwn() {
        assertThat(CoreOptions.getOptions().stream().map(ConfigOption::key))
                .hasSizeGreaterThan(300)
                .allMatch(OptionTable.PAIMON::lists);
    }

    @ParameterizedTest
    @ValueSource(classes = {OrcOptions.class, IcebergOptions.class})
    void theOptionsOfFormatsHaveAVerdict(Class<?> holder) throws IllegalAccessException {
        List<String> keys = new ArrayList<>();
        for (Field field : holder.getFields()) {
            if (field.get(null) instanceof ConfigOption<?> option) {
                keys.add(option.key());
            }
        }
        assertThat(keys).isNotEmpty().noneMatch(key -> Option.of(key, "").rule().has(Trait.UNKNOWN));
    }

    @Test
    void whatPaimonHoldsImmutableNeedsAnEmptyTable() {
        assertThat(CoreOptions.IMMUTABLE_OPTIONS)
                .isNotEmpty()
                .allMatch(key -> Option.of(key, "x").rule().alter() == Alter.EMPTY);
    }

    @Test
    void anOptionOfALaterPaimonOnTheClassPathIsLeftToIt() {
        OptionRule rule = new OptionTable(
                        List.of(ConfigOptions.key("sink.novelty").booleanType().defaultValue(false)))
                .ruleFor("sink.novelty", "true");
        assertThat(List.of(rule.read(), rule.merge(), rule.write())).containsOnly(Support.PAIMON);
        assertThat(rule.alter()).isEqualTo(Alter.EMPTY);
    }

    @ParameterizedTest
    @CsvSource({
        "owner, x, true, true, true",
        "team.contact, x, true, true, true",
        "tarn.materialized-view.version, 1, true, true, true",
        "sequence.snapshot-ordering, FALSE, true, true, true",
        "sequence.snapshot-ordering, true, true, false, true",
        "sequence.novelty, true, true, false, true",
        "deletion-vectors.novelty, true, false, false, false",
        "fields.v.novelty, true, false, false, false",
        "fields.v.stats-mode, none, true, true, true",
        "file.format, PARQUET, true, true, true",
        "file.format, orc, true, true, false",
        "parquet.bloom.filter.enabled#v, true, true, true, true",
        "parquet.bloom.filter.fpp#v, 0.1, true, true, true",
        "parquet.writer.version, v1, true, true, true",
        "parquet.writer.version, v2, true, true, false",
        "partition.timestamp-format.strict, true, true, true, false"
    })
    void choosesEachPath(String key, String value, boolean decoder, boolean merge, boolean writer) {
        EffectiveOptions options = new EffectiveOptions(Map.of(key, value));
        assertThat(List.of(options.allowOurDecoder(), options.allowOurMerge(), options.allowOurWriter()))
                .containsExactly(decoder, merge, writer);
    }

    @Test
    void paimonIsNotShownTheSettingsOfAnotherJob() {
        assertThat(EffectiveOptions.forPaimon(Map.of(
                        "log.scan", "compacted-full",
                        "scan.ignore-lost-files", "true",
                        "visibility-callback.enabled", "true",
                        "bucket", "2")))
                .containsOnlyKeys("bucket");
    }
}
