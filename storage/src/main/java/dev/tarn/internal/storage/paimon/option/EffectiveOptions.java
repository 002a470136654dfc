package dev.tarn.internal.storage.paimon.option;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.paimon.option.OptionRule.Support;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.paimon.options.ConfigOption;
import org.apache.paimon.options.Options;

/**
 * A table's options as Paimon understands them: under their present keys, and without those that have their default value.
 * So {@code 'deduplicate.ignore-delete' = 'TRUE'} is {@code 'ignore-delete' = 'true'}.
 */
public final class EffectiveOptions {
    private final Map<String, Option> options = new TreeMap<>();

    public EffectiveOptions(Map<String, String> stored) {
        Options parser = new Options(stored);
        stored.forEach((key, text) -> {
            ConfigOption<?> declared = OptionTable.PAIMON.declared().get(key);
            if (declared == null) {
                options.put(key, Option.of(key, text));
            } else {
                Object value = parse(parser, declared, text);
                if (!Objects.equals(value, declared.defaultValue())) {
                    options.put(declared.key(), Option.of(declared.key(), value.toString()));
                }
            }
        });
    }

    /** A value that Paimon cannot parse fails only where Paimon uses it. */
    private static Object parse(Options parser, ConfigOption<?> option, String text) {
        try {
            return parser.get(option);
        } catch (IllegalArgumentException e) {
            return text;
        }
    }

    /** Returns the stored options that Paimon's code may be shown. */
    public static Map<String, String> forPaimon(Map<String, String> stored) {
        Map<String, String> shown = new HashMap<>(stored);
        shown.entrySet()
                .removeIf(option ->
                        Option.of(option.getKey(), option.getValue()).rule().read() == Support.DROPPED);
        return shown;
    }

    Collection<Option> all() {
        return options.values();
    }

    public void checkReadable(String table) {
        for (Option option : all()) {
            if (option.rule().read() == Support.REFUSED) {
                throw new TarnException(
                        ErrorKind.UNSUPPORTED,
                        "Table %s has the option '%s' = '%s', which Tarn does not support"
                                .formatted(table, option.key(), option.value()));
            }
        }
    }

    public boolean allowOurDecoder() {
        return allow(OptionRule::read);
    }

    /** Returns whether we can pick each key's row ourselves. */
    public boolean allowOurMerge() {
        return allowOurSortedMerge()
                && all().stream().noneMatch(option -> option.rule().merge() == Support.ENGINE);
    }

    /** Returns whether we can bring each key's records to Paimon's merge function. */
    public boolean allowOurSortedMerge() {
        return allow(OptionRule::merge);
    }

    public boolean allowOurWriter() {
        return allow(OptionRule::write);
    }

    /** Names an option that leaves decoding to Paimon, if there is one. */
    public Optional<String> againstOurDecoder() {
        return against(OptionRule::read);
    }

    /** Names an option that leaves writing or merging to Paimon, if there is one. */
    Optional<String> againstOurWriter() {
        return against(OptionRule::write).or(() -> against(OptionRule::merge));
    }

    private Optional<String> against(Function<OptionRule, Support> path) {
        return all().stream()
                .filter(option -> path.apply(option.rule()) == Support.PAIMON)
                .findFirst()
                .map(option -> "'%s' = '%s'".formatted(option.key(), option.value()));
    }

    private boolean allow(Function<OptionRule, Support> path) {
        return against(path).isEmpty();
    }
}
