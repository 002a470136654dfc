package dev.tarn.internal.storage.format.parquet.column;

import dev.tarn.internal.storage.format.parquet.encoding.Conversion;
import dev.tarn.internal.storage.format.parquet.mapping.ColumnSource.Stored;
import dev.tarn.internal.storage.format.parquet.meta.Damage;
import dev.tarn.internal.storage.format.parquet.meta.FileField;
import dev.tarn.internal.storage.format.parquet.meta.Leaf;
import dev.tarn.internal.storage.format.parquet.meta.RowGroup;
import dev.tarn.internal.storage.format.parquet.page.Decoding;
import dev.tarn.internal.storage.format.parquet.variant.VariantAssembler;
import dev.tarn.internal.storage.format.parquet.variant.VariantGroup;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Type;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads an array, map, row or VARIANT. Each leaf fills its own vector. The lists and rows above are then built from the levels
 * of any one leaf below them, as {@link FileField} describes.
 */
public final class NestedReader implements ColumnReader {
    private static final String DISAGREEMENT = "the parts of a nested column disagree";

    private final Decoding decoding;
    private final RowGroup group;
    private final LeafReaders leaves;
    /** The parts of a VARIANT, and the values of leaves that are read only for their levels. */
    private final List<Vector> unwanted = new ArrayList<>();

    private final Vector vector;
    private final Builder root;
    private boolean started;

    /** Completes a vector whose leaves have been read, and which must then hold {@code count} values. */
    private interface Builder {
        void build(int count);
    }

    public NestedReader(Decoding decoding, RowGroup group, FileField field, Stored column) {
        this.decoding = decoding;
        this.group = group;
        this.leaves = new LeafReaders(decoding);
        this.vector = decoding.scratch().borrowVector(column.type());
        this.root = bind(field, column, vector);
    }

    /** Reads one group of a VARIANT as a VARIANT of its own. */
    NestedReader(Decoding decoding, RowGroup group, VariantGroup part, FileField metadata) {
        this.decoding = decoding;
        this.group = group;
        this.leaves = new LeafReaders(decoding);
        this.vector = decoding.scratch().borrowVector(Type.Scalar.VARIANT);
        this.root = bindVariant(part, metadata, !part.row().children().contains(metadata), (BytesVector) vector);
    }

    @Override
    public @Nullable Column read(Rows rows) {
        if (!started) {
            vector.clear();
            unwanted.forEach(Vector::clear);
            leaves.startBatch();
            started = true;
        }
        if (!leaves.read(rows)) {
            return null;
        }
        started = false;
        root.build(rows.count());
        return Column.flat(vector);
    }

    private Builder bind(@Nullable FileField field, Stored wanted, Vector into) {
        if (field == null || field.type() == Type.Scalar.NULL) {
            return count -> {
                for (int i = 0; i < count; i++) {
                    into.appendNull();
                }
            };
        }
        Type type = wanted.type();
        if (type == Type.Scalar.VARIANT && field.asRow().type() instanceof Type.RowOf) {
            VariantGroup variant = VariantGroup.of(field);
            return bindVariant(variant, variant.metadata(), false, (BytesVector) into);
        }
        if ((type.isNested() || !field.children().isEmpty())
                && type.getClass() != field.asRow().type().getClass()) {
            throw Conversion.mismatch(field.name(), field.type(), type);
        }
        if (into instanceof ListVector list) {
            return bindList(field, wanted, list);
        }
        if (into instanceof StructVector struct) {
            return bindRow(field, wanted.members(), struct, false);
        }
        addLeaf(new Conversion(field.firstLeaf(), type, wanted.presumed()), field.slot(), into);
        return count -> Damage.check(into.size() == count, DISAGREEMENT);
    }

    private void addLeaf(Conversion conversion, int slot, Vector into) {
        leaves.add(group.chunk(conversion.leaf()), conversion, slot, into);
    }

    /** Returns a leaf below a field, given how many there were before its children were bound. */
    private LeafReader guide(FileField field, int leavesBefore) {
        if (leaves.size() == leavesBefore) {
            Leaf leaf = field.firstLeaf();
            Vector values = decoding.scratch().borrowVector(leaf.type());
            unwanted.add(values);
            addLeaf(new Conversion(leaf, leaf.type(), false), leaf.maxDefinition(), values);
        }
        return leaves.get(leavesBefore);
    }

    /** @param inner whether the group lies inside the VARIANT, where a value that is missing is NULL */
    private Builder bindVariant(VariantGroup variant, FileField metadata, boolean inner, BytesVector into) {
        FileField row = variant.row();
        // It is not borrowed, since each file may have another type here.
        StructVector parts = (StructVector) Vector.create(row.type(), decoding.arena());
        Vector keys = inner
                ? decoding.scratch().borrowVector(metadata.type())
                : VariantAssembler.vectorOf(metadata, variant, parts);
        unwanted.addAll(List.of(parts, keys));
        Builder decoded = bind(row, Stored.byName(row.name(), row.type()), parts);
        if (inner) {
            addLeaf(new Conversion(metadata.firstLeaf(), metadata.type(), false), metadata.slot(), keys);
        }
        VariantAssembler assembler = new VariantAssembler(variant, parts);
        return count -> {
            decoded.build(count);
            Damage.check(keys.size() == count, DISAGREEMENT);
            for (int i = 0; i < count; i++) {
                if (inner ? assembler.isMissing(i) : parts.isNull(i)) {
                    into.appendNull();
                } else {
                    assembler.append(i, (BytesVector) keys, into);
                }
            }
        };
    }

    private Builder bindList(FileField field, Stored wanted, ListVector into) {
        int leavesBefore = leaves.size();
        FileField element = field.children().get(0);
        Builder elements = wanted.type() instanceof Type.MapOf
                ? bindRow(element, wanted.members(), (StructVector) into.elements(), true)
                : bind(element, wanted.members().get(0), into.elements());
        LeafReader guide = guide(field, leavesBefore);
        return count -> {
            int lists = 0;
            int elementCount = 0;
            for (int entry = 0; entry < guide.levelCount(); entry++) {
                if (startsValue(field, guide, entry)) {
                    if (lists > 0) {
                        into.endListAt(elementCount);
                    }
                    if (guide.definition(entry) < field.present()) {
                        into.setNull(lists);
                    }
                    lists++;
                }
                elementCount += startsValue(element, guide, entry) ? 1 : 0;
            }
            if (lists > 0) {
                into.endListAt(elementCount);
            }
            Damage.check(lists == count, DISAGREEMENT);
            elements.build(elementCount);
        };
    }

    private Builder bindRow(FileField field, List<Stored> wanted, StructVector into, boolean byPosition) {
        int leavesBefore = leaves.size();
        List<Builder> members = new ArrayList<>();
        for (int i = 0; i < wanted.size(); i++) {
            members.add(bind(
                    byPosition ? field.children().get(i) : field.find(wanted.get(i)),
                    wanted.get(i),
                    into.members().get(i)));
        }
        LeafReader guide = guide(field, leavesBefore);
        return count -> {
            for (int entry = 0; entry < guide.levelCount(); entry++) {
                if (startsValue(field, guide, entry)) {
                    into.extend(1);
                    if (guide.definition(entry) < field.present()) {
                        into.setNull(into.size() - 1);
                    }
                }
            }
            Damage.check(into.size() == count, DISAGREEMENT);
            members.forEach(member -> member.build(count));
        };
    }

    private static boolean startsValue(FileField field, LeafReader guide, int entry) {
        return guide.repetition(entry) <= field.repetition() && guide.definition(entry) >= field.slot();
    }
}
