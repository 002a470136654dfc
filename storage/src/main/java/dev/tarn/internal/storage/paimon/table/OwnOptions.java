package dev.tarn.internal.storage.paimon.table;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.paimon.inverted.IndexDefinition;
import java.util.Map;
import java.util.TreeMap;

/** The table options in which Tarn keeps notes of its own. Users neither see nor set them. */
public final class OwnOptions {
    private OwnOptions() {}

    private static boolean isOne(String key) {
        return Generation.isOption(key) || IndexDefinition.isOption(key);
    }

    /** Returns the options that a user gave. */
    public static Map<String, String> removedFrom(Map<String, String> options) {
        Map<String, String> others = new TreeMap<>(options);
        others.keySet().removeIf(OwnOptions::isOne);
        return others;
    }

    /** Refuses to set or reset one. */
    public static void checkNotOne(String key) {
        if (isOne(key)) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "The option '%s' is Tarn's own, and only %s changes it."
                            .formatted(
                                    key,
                                    Generation.isOption(key)
                                            ? "CREATE OR REPLACE TABLE"
                                            : "CREATE INDEX or DROP INDEX"));
        }
    }
}
