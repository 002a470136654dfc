package dev.tarn.internal.sql.mask;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Tells repeated column names apart as DuckDB does: {@code id}, {@code id_1}, {@code id_2}. */
public final class UniqueNames {
    private final Map<String, Integer> repeats = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    public static List<String> of(List<String> names) {
        return names.stream().map(new UniqueNames()::add).toList();
    }

    /** Returns the name, with a number if it is taken. */
    public String add(String name) {
        String unique = name;
        while (repeats.putIfAbsent(unique, 0) != null) {
            unique = name + "_" + repeats.merge(name, 1, Integer::sum);
        }
        return unique;
    }
}
