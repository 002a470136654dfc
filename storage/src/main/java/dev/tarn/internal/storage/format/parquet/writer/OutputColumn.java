package dev.tarn.internal.storage.format.parquet.writer;

import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import java.util.List;
import java.util.OptionalInt;

/**
 * A column to write, or a part of one.
 *
 * @param id the field id, by which readers find it after a renaming
 * @param members an array's element, a map's key and value, or a row's members
 */
public record OutputColumn(String name, OptionalInt id, Type type, boolean nullable, List<OutputColumn> members) {
    public static final String ELEMENT = "element";
    public static final String KEY = "key";
    public static final String VALUE = "value";

    /** Describes a field that has no ids, and takes NULL wherever the format does. */
    public static OutputColumn of(Field field) {
        return of(field.name(), field.type(), true);
    }

    OutputColumn withMembers(List<OutputColumn> others) {
        return new OutputColumn(name, id, type, nullable, others);
    }

    private static OutputColumn of(String name, Type type, boolean nullable) {
        List<OutputColumn> members = List.of();
        if (type instanceof Type.ArrayOf array) {
            members = List.of(of(ELEMENT, array.element(), true));
        } else if (type instanceof Type.MapOf map) {
            members = List.of(of(KEY, map.key(), false), of(VALUE, map.value(), true));
        } else if (type instanceof Type.RowOf row) {
            members = row.fields().stream().map(OutputColumn::of).toList();
        }
        return new OutputColumn(name, OptionalInt.empty(), type, nullable, members);
    }
}
