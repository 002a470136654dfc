package dev.tarn.internal.storage.format.json;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives the keys of JSON objects the names that the members of their ROWs have today. */
public final class MemberNames {
    private final BiFunction<List<String>, String, @Nullable String> resolver;

    /** @param resolver takes a ROW's path and a key, and gives today's name, or null for a member that was dropped */
    public MemberNames(BiFunction<List<String>, String, @Nullable String> resolver) {
        this.resolver = resolver;
    }

    Json.Members renameIn(Json.Members row, Type.RowOf columns) {
        return renameInRow(row, List.of(), columns);
    }

    /** What does not fit its type stays as it is, for the decoder to refuse. */
    private Json rename(Json value, List<String> path, Type type) {
        if (type instanceof Type.ArrayOf array && value instanceof Json.Elements list) {
            return new Json.Elements(list.elements().stream()
                    .map(element -> rename(element, inside(path, "element"), array.element()))
                    .toList());
        }
        if (type instanceof Type.MapOf map && value instanceof Json.Members object) {
            Map<String, Json> entries = new LinkedHashMap<>(object.members());
            entries.replaceAll((key, entry) -> rename(entry, inside(path, "value"), map.value()));
            return new Json.Members(entries);
        }
        return type instanceof Type.RowOf row && value instanceof Json.Members object
                ? renameInRow(object, path, row)
                : value;
    }

    private Json.Members renameInRow(Json.Members object, List<String> path, Type.RowOf row) {
        Map<String, Json> renamed = new LinkedHashMap<>();
        object.members().forEach((key, value) -> {
            String name = resolver.apply(path, key);
            if (name == null) {
                return;
            }
            Json member = row.fields().stream()
                    .filter(field -> field.name().equalsIgnoreCase(name))
                    .findFirst()
                    .map(field -> rename(value, inside(path, field.name()), field.type()))
                    .orElse(value);
            if (renamed.put(name, member) != null) {
                throw new TarnException(
                        ErrorKind.INVALID_DATA,
                        "The row has %s under both its former name and its new one."
                                .formatted(String.join(".", inside(path, name))));
            }
        });
        return new Json.Members(renamed);
    }

    private static List<String> inside(List<String> path, String name) {
        return Stream.concat(path.stream(), Stream.of(name)).toList();
    }
}
