package dev.tarn.internal.sql.resolve;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Tells repeated column names apart as DuckDB does: {@code id}, {@code id_1}, {@code id_2}. */
public final class UniqueNames {
    private final Map<String, Integer> repeats = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    public static List<String> of(List<String> names) {
        return names.stream().map(new UniqueNames()::add).toList();
    }

    /** As {@link #of}, but a name that differs from the others by case stays as it is, so that its spelling can find it. */
    public static List<String> bySpelling(List<String> names) {
        UniqueNames unique = new UniqueNames();
        Set<String> taken = new HashSet<>();
        List<String> result = new ArrayList<>(names.size());
        for (String name : names) {
            String numbered = unique.add(name);
            result.add(taken.contains(name) ? numbered : name);
            taken.add(result.get(result.size() - 1));
        }
        return result;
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
