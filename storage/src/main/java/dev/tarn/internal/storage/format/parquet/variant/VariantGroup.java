package dev.tarn.internal.storage.format.parquet.variant;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.format.parquet.meta.Damage;
import dev.tarn.internal.storage.format.parquet.meta.FileField;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A group of a file's schema that holds a VARIANT, or one value inside it. It has at least one of the two parts.
 *
 * @param row the group, as the row of its parts
 */
public record VariantGroup(
        FileField row, @Nullable FileField value, @Nullable FileField typed) {
    public static final String METADATA = "metadata";
    public static final String VALUE = "value";
    public static final String TYPED_VALUE = "typed_value";

    public static VariantGroup of(FileField group) {
        FileField row = group.asRow();
        FileField typed = part(row, TYPED_VALUE);
        FileField value = binary(row, VALUE);
        check(row.type() instanceof Type.RowOf && (value != null || typed != null), row, "has no value");
        check(typed == null || !(typed.type() instanceof Type.MapOf), row, "is shredded as a MAP");
        return new VariantGroup(row, value, typed);
    }

    /** Returns the metadata of an outermost group. */
    public FileField metadata() {
        FileField metadata = binary(row, METADATA);
        check(metadata != null, row, "has no metadata");
        return requireNonNull(metadata);
    }

    /** Returns the group of an object's field, or null if that has none. */
    public @Nullable VariantGroup field(Bytes key) {
        List<FileField> fields = typed != null && typed.type() instanceof Type.RowOf ? typed.children() : List.of();
        return fields.stream()
                .filter(field -> Bytes.utf8(field.name()).equals(key))
                .findFirst()
                .map(VariantGroup::of)
                .orElse(null);
    }

    private static @Nullable FileField binary(FileField row, String name) {
        FileField part = part(row, name);
        check(part == null || part.type() == Type.Scalar.VARBINARY, row, "has a " + name + " that is not binary");
        return part;
    }

    private static @Nullable FileField part(FileField row, String name) {
        return row.children().stream()
                .filter(child -> child.name().equals(name))
                .findFirst()
                .orElse(null);
    }

    private static void check(boolean sound, FileField row, String otherwise) {
        if (!sound) {
            throw new Damage("the VARIANT group '%s' %s".formatted(row.name(), otherwise));
        }
    }
}
