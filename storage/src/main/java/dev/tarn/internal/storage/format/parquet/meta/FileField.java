package dev.tarn.internal.storage.format.parquet.meta;

import dev.tarn.internal.storage.format.parquet.mapping.ColumnSource;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A field of a file's schema, with the wrappers of lists and maps taken off. A list has one child, its element. A map
 * is a list whose element is a row of key and value. A VARIANT has the parts of its group.
 *
 * <p>A leaf's levels say where its ancestors' values are. An entry starts a value of this field when its repetition
 * level is at most {@code repetition} and its definition level at least {@code slot}. That value is NULL when the
 * definition level is below {@code present}.
 *
 * @param firstLeaf the field's own column if it is a scalar, else the first one below it
 * @param unsupported the name of a type in it whose bytes we cannot turn into values, or null
 */
public record FileField(
        String name,
        int id,
        Type type,
        List<FileField> children,
        Leaf firstLeaf,
        int repetition,
        int slot,
        int present,
        @Nullable String unsupported) {

    /** Returns the field's type, with INT96 as timestamps of some precision. */
    public Type type(int int96Precision) {
        List<Field> members = children.stream()
                .map(child -> new Field(child.name, child.type(int96Precision)))
                .toList();
        if (type instanceof Type.RowOf) {
            return new Type.RowOf(members);
        }
        if (type instanceof Type.ArrayOf) {
            return new Type.ArrayOf(members.get(0).type());
        }
        if (type instanceof Type.MapOf) {
            List<Field> entry = ((Type.RowOf) members.get(0).type()).fields();
            return new Type.MapOf(entry.get(0).type(), entry.get(1).type());
        }
        return children.isEmpty() && firstLeaf.form() == Leaf.Form.INT96
                ? new Type.Timestamp(int96Precision, false)
                : type;
    }

    /** Returns a VARIANT as the row of its parts, and any other field as it is. */
    public FileField asRow() {
        return type == Type.Scalar.VARIANT
                ? new FileField(name, id, rowOf(children), children, firstLeaf, repetition, slot, present, unsupported)
                : this;
    }

    static Type rowOf(List<FileField> members) {
        return new Type.RowOf(members.stream()
                .map(member -> new Field(member.name, member.type))
                .toList());
    }

    /** Returns the member of this row that a table means, or null. */
    public @Nullable FileField find(ColumnSource.Stored wanted) {
        boolean hasIds = false;
        if (wanted.id() != ColumnSource.Stored.NO_ID) {
            for (FileField child : children) {
                if (child.id == wanted.id()) {
                    return child;
                }
                hasIds |= child.id != ColumnSource.Stored.NO_ID;
            }
        }
        return hasIds ? null : find(wanted.name());
    }

    private @Nullable FileField find(String wanted) {
        FileField similar = null;
        for (FileField child : children) {
            if (child.name.equals(wanted)) {
                return child;
            }
            if (similar == null && child.name.equalsIgnoreCase(wanted)) {
                similar = child;
            }
        }
        return similar;
    }
}
