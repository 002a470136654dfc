package dev.tarn.internal.vector.type;

import java.util.List;

/** A named column of a result, or a member of a ROW. */
public record Field(String name, Type type) {
    public static List<Type> types(List<Field> fields) {
        return fields.stream().map(Field::type).toList();
    }

    public static List<String> names(List<Field> fields) {
        return fields.stream().map(Field::name).toList();
    }
}
