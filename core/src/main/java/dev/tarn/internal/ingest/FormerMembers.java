package dev.tarn.internal.ingest;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The names that the members of a table's ROWs have had since an ingest started, which appended values may still use. */
final class FormerMembers {
    /** By today's path of a ROW and then by a name that it no longer has: the member's name today, or none if it was dropped. */
    private final Map<List<String>, Map<String, Optional<String>>> former = new HashMap<>();

    FormerMembers(TargetColumns columns) {
        Map<Integer, List<String>> today = new HashMap<>();
        columns.layout().memberIds().forEach((path, id) -> today.put(id, path));
        for (RowLayout layout : columns.history()) {
            layout.memberIds()
                    .forEach((path, id) -> pathToday(path.subList(0, path.size() - 1), layout, columns, today)
                            .ifPresent(row -> note(
                                    row,
                                    last(path),
                                    Optional.ofNullable(today.get(id)).map(FormerMembers::last))));
        }
        former.values().removeIf(Map::isEmpty);
    }

    /** Of the members that have had a name, the latest counts. */
    private void note(List<String> row, String name, Optional<String> nameToday) {
        Map<String, Optional<String>> names =
                former.computeIfAbsent(row, first -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER));
        if (nameToday.filter(name::equalsIgnoreCase).isPresent()) {
            names.remove(name);
        } else {
            names.put(name, nameToday);
        }
    }

    private static Optional<List<String>> pathToday(
            List<String> path, RowLayout layout, TargetColumns columns, Map<Integer, List<String>> today) {
        if (path.size() == 1) {
            int id = layout.ids().get(Field.names(layout.fields()).indexOf(path.get(0)));
            return Optional.ofNullable(columns.nameOf(id)).map(List::of);
        }
        Integer id = layout.memberIds().get(path);
        return id != null
                ? Optional.ofNullable(today.get(id))
                : pathToday(path.subList(0, path.size() - 1), layout, columns, today)
                        .map(outer -> RowLayout.inside(outer, last(path)));
    }

    private static String last(List<String> path) {
        return path.get(path.size() - 1);
    }

    boolean isEmpty() {
        return former.isEmpty();
    }

    /** Returns today's name of the member of a ROW that last had a name, or null if it was dropped. Any other name is returned as it is. */
    @Nullable
    String resolve(List<String> row, String name) {
        return former.getOrDefault(row, Map.of())
                .getOrDefault(name, Optional.of(name))
                .orElse(null);
    }

    /** Returns a Java value for a column, with today's names in the maps that stand for ROWs. */
    @Nullable
    Object renameIn(@Nullable Object value, Field column) {
        return isEmpty() ? value : renameIn(value, List.of(column.name()), column.type());
    }

    private @Nullable Object renameIn(@Nullable Object value, List<String> path, Type type) {
        if (type instanceof Type.ArrayOf array && (value instanceof Collection || value instanceof Object[])) {
            Stream<?> items = value instanceof Collection<?> list ? list.stream() : Arrays.stream((Object[]) value);
            return items.<@Nullable Object>map(
                            item -> renameIn(item, RowLayout.inside(path, "element"), array.element()))
                    .toList();
        }
        if (!(value instanceof Map<?, ?> entries)) {
            return value;
        }
        Map<Object, @Nullable Object> renamed = new LinkedHashMap<>();
        if (type instanceof Type.MapOf map) {
            entries.forEach(
                    (key, item) -> renamed.put(key, renameIn(item, RowLayout.inside(path, "value"), map.value())));
        } else if (type instanceof Type.RowOf row) {
            entries.forEach((key, item) -> {
                String name = resolve(path, String.valueOf(key));
                if (name != null) {
                    Field member = row.fields().get(Field.placeOf(name, row.fields()));
                    if (renamed.containsKey(member.name())) {
                        throw new TarnException(
                                ErrorKind.INVALID_DATA,
                                "The member %s is given under two names.".formatted(member.name()));
                    }
                    renamed.put(member.name(), renameIn(item, RowLayout.inside(path, member.name()), member.type()));
                }
            });
        } else {
            return value;
        }
        return renamed;
    }
}
