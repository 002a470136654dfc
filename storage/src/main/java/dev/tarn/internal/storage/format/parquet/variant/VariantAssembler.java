package dev.tarn.internal.storage.format.parquet.variant;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.format.parquet.meta.Damage;
import dev.tarn.internal.storage.format.parquet.meta.FileField;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.data.variant.VariantBuilder;
import dev.tarn.internal.vector.data.variant.VariantKind;
import dev.tarn.internal.vector.data.variant.VariantMetadata;
import dev.tarn.internal.vector.data.variant.VariantReader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts VARIANT values together from the vector into which their group is decoded. For one thread. */
public final class VariantAssembler {
    public static final String BOTH_PARTS = "a VARIANT has both a value and a typed_value";

    private final VariantReader reader = new VariantReader();
    private final VariantBuilder builder = new VariantBuilder();
    private final Parts root;

    /** @param decoded a vector of the group's row type, which is filled anew for each batch */
    public VariantAssembler(VariantGroup group, StructVector decoded) {
        this.root = new Parts(group, decoded);
    }

    /** Returns the vector of one part of a decoded group. */
    public static Vector vectorOf(FileField part, VariantGroup group, StructVector decoded) {
        return decoded.members().get(group.row().children().indexOf(part));
    }

    /** Turns a reader to a row's metadata. */
    public static void readMetadata(BytesVector metadata, int index, VariantReader reader) {
        Damage.check(!metadata.isNull(index), "a VARIANT has no metadata");
        reader.readMetadata(metadata.data(), metadata.start(index), metadata.length(index));
    }

    /** Returns whether both parts are NULL, as they are for a field that an object lacks. */
    public boolean isMissing(int index) {
        return root.isMissing(index);
    }

    /** Appends one value, whose metadata has the same index. If it is missing, that is JSON's null. */
    public void append(int index, BytesVector metadata, BytesVector into) {
        readMetadata(metadata, index, reader);
        if (!root.isTyped(index) && root.isEncoded(index)) {
            reader.appendTo(root.read(index), into);
        } else {
            root.add(index);
            builder.appendTo(into);
        }
    }

    /** The vectors of one group. */
    private final class Parts {
        private final @Nullable BytesVector value;
        private final @Nullable Vector typed;
        private final @Nullable TypedValue scalar;

        /** Those of an object's fields, or of an array's element. */
        private final Parts[] inner;

        private final ShreddedKeys keys;

        Parts(VariantGroup group, StructVector decoded) {
            FileField field = group.typed();
            List<FileField> children = field == null ? List.of() : field.children();
            this.value = group.value() == null ? null : (BytesVector) vectorOf(group.value(), group, decoded);
            this.typed = field == null ? null : vectorOf(field, group, decoded);
            this.scalar = field != null && children.isEmpty() ? TypedValue.of(field.firstLeaf()) : null;
            this.inner = new Parts[children.size()];
            this.keys = new ShreddedKeys(
                    typed instanceof StructVector
                            ? children.stream().map(FileField::name).toList()
                            : List.of());
            for (int i = 0; i < inner.length; i++) {
                VariantGroup child = VariantGroup.of(children.get(i));
                Vector vector = typed instanceof ListVector list
                        ? list.elements()
                        : ((StructVector) requireNonNull(typed)).members().get(i);
                inner[i] = new Parts(child, (StructVector) vector);
            }
        }

        boolean isTyped(int index) {
            return typed != null && !typed.isNull(index);
        }

        boolean isEncoded(int index) {
            return value != null && !value.isNull(index);
        }

        boolean isMissing(int index) {
            return !isTyped(index) && !isEncoded(index);
        }

        int read(int index) {
            BytesVector encoded = requireNonNull(value);
            return reader.readValue(encoded.data(), encoded.start(index), encoded.length(index));
        }

        @PerValue
        void add(int index) {
            if (!isTyped(index)) {
                addEncoded(index);
            } else if (typed instanceof StructVector) {
                addObject(index);
            } else {
                Damage.check(!isEncoded(index), BOTH_PARTS);
                if (typed instanceof ListVector list) {
                    addArray(list.start(index), list.length(index));
                } else {
                    requireNonNull(scalar).add(requireNonNull(typed), index, builder);
                }
            }
        }

        private void addEncoded(int index) {
            if (isEncoded(index)) {
                builder.add(reader, read(index));
            } else {
                builder.addNull();
            }
        }

        private void addArray(int start, int length) {
            builder.beginArray();
            for (int element = start; element < start + length; element++) {
                inner[0].add(element);
            }
            builder.end();
        }

        private void addObject(int index) {
            builder.beginObject();
            for (int i = 0; i < inner.length; i++) {
                if (!inner[i].isMissing(index)) {
                    builder.key(keys.get(i), 0, keys.get(i).length);
                    inner[i].add(index);
                }
            }
            if (isEncoded(index)) {
                addOtherFields(read(index));
            }
            builder.end();
        }

        private void addOtherFields(int object) {
            Damage.check(reader.kind(object) == VariantKind.OBJECT, BOTH_PARTS);
            VariantMetadata metadata = reader.metadata();
            for (int i = 0, count = reader.enter(object, 0); i < count; i++) {
                int id = reader.keyId(object, i);
                Damage.check(
                        keys.find(metadata, id, 0) == ShreddedKeys.ABSENT,
                        "a field of a VARIANT is both shredded and not");
                builder.key(metadata.bytes(), metadata.start(id), metadata.length(id));
                builder.add(reader, reader.child(object, i));
            }
        }
    }
}
