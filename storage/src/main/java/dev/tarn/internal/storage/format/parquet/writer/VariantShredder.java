package dev.tarn.internal.storage.format.parquet.writer;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.format.parquet.variant.ShreddedKeys;
import dev.tarn.internal.storage.format.parquet.variant.TypedColumn;
import dev.tarn.internal.storage.format.parquet.variant.VariantGroup;
import dev.tarn.internal.storage.format.parquet.writer.FileSchema.Node;
import dev.tarn.internal.storage.format.parquet.writer.chunk.ChunkWriter;
import dev.tarn.internal.storage.format.parquet.writer.encode.HeapBytes;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.variant.VariantEncoding;
import dev.tarn.internal.vector.data.variant.VariantKind;
import dev.tarn.internal.vector.data.variant.VariantReader;
import dev.tarn.internal.vector.expression.kernel.Positions;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Takes the values of one VARIANT column apart into the leaves of its group. A value goes to a typed column only if it comes back
 * from there as it was. Whatever does not stays encoded beside it, under the row's own metadata. For one thread.
 */
final class VariantShredder {
    private final VariantReader reader = new VariantReader();
    private final Arena arena;
    private final List<LeafEntries> leaves = new ArrayList<>();
    private final HeapBytes header;
    private final LeafEntries metadata;
    private final Group root;

    VariantShredder(Node variant, Arena arena) {
        this.arena = arena;
        this.header = new HeapBytes(arena);
        this.metadata = leaf(requireNonNull(variant.child(VariantGroup.METADATA)));
        this.root = new Group(variant);
    }

    private LeafEntries leaf(Node node) {
        LeafEntries leaf = new LeafEntries(node, arena);
        leaves.add(leaf);
        return leaf;
    }

    void begin(List<ChunkWriter> chunks) {
        leaves.forEach(leaf -> leaf.begin(chunks));
    }

    /** Adds a slot as {@link Shredder} has them. */
    void add(BytesVector values, int slot, byte repetition) throws IOException {
        if (slot < 0) {
            metadata.add(repetition, ~slot);
            root.addNothing(repetition, ~slot);
            return;
        }
        int at = reader.read(values, slot);
        ((BytesVector) metadata.values())
                .append(reader.bytes(), 0, reader.metadata().size());
        metadata.addPresent(repetition);
        root.add(at, repetition);
    }

    /** Returns how many entries the leaves have been given since {@link #begin}. */
    long end() throws IOException {
        long entries = 0;
        for (LeafEntries leaf : leaves) {
            entries += leaf.end();
        }
        return entries;
    }

    /** A {@code value} and the {@code typed_value} beside it. */
    private final class Group {
        private final int definition;
        private final LeafEntries value;
        private final Type shape;

        /** Those of an object's fields, or of an array's element. */
        private final Group[] inner;

        private final LeafEntries[] typedLeaves;
        private final TypedColumn scalar;
        private final ShreddedKeys keys;
        private final byte repetitionWithin;

        /** For the object at hand: where each shredded field lies, and which fields are left. */
        private final int[] positions;

        private final Positions others = new Positions();

        Group(Node node) {
            Node typed = node.child(VariantGroup.TYPED_VALUE);
            List<Node> children = typed == null ? List.of() : typed.children();
            this.definition = node.definition();
            this.repetitionWithin = (byte) node.repetition();
            this.value = leaf(requireNonNull(node.child(VariantGroup.VALUE)));
            this.shape = typed == null ? Type.Scalar.VARIANT : typed.type();
            int first = leaves.size();
            this.inner = children.stream().map(Group::new).toArray(Group[]::new);
            this.scalar = typed == null || shape.isNested()
                    ? TypedColumn.NONE
                    : TypedColumn.of(shape, leaf(typed).values());
            this.typedLeaves = leaves.subList(first, leaves.size()).toArray(LeafEntries[]::new);
            this.keys = new ShreddedKeys(children.stream().map(Node::name).toList());
            this.positions = new int[inner.length];
        }

        void add(int at, byte repetition) throws IOException {
            VariantKind kind = reader.kind(at);
            if (kind == VariantKind.OBJECT && shape instanceof Type.RowOf) {
                addObject(at, repetition);
            } else if (kind == VariantKind.ARRAY && shape instanceof Type.ArrayOf) {
                addArray(at, repetition);
            } else if (scalar.offer(reader, at)) {
                typedLeaves[0].addPresent(repetition);
                value.add(repetition, definition);
            } else {
                ((BytesVector) value.values()).append(reader.bytes(), at, reader.size(at));
                value.addPresent(repetition);
                endTyped(repetition, definition);
            }
        }

        /** Ends the path to every leaf at some level. */
        void addNothing(byte repetition, int level) throws IOException {
            value.add(repetition, level);
            endTyped(repetition, level);
        }

        private void endTyped(byte repetition, int level) throws IOException {
            for (LeafEntries leaf : typedLeaves) {
                leaf.add(repetition, level);
            }
        }

        private void addArray(int at, byte repetition) throws IOException {
            int count = reader.enter(at, 0);
            Group element = inner[0];
            value.add(repetition, definition);
            if (count == 0) {
                endTyped(repetition, definition + 1);
            }
            for (int i = 0; i < count; i++) {
                element.add(reader.child(at, i), i == 0 ? repetition : element.repetitionWithin);
            }
        }

        private void addObject(int at, byte repetition) throws IOException {
            int count = reader.enter(at, 0);
            int[] left = others.ensure(count);
            int leftCount = 0;
            Arrays.fill(positions, VariantReader.MISSING);
            for (int i = 0, likely = 0; i < count; i++) {
                int place = keys.find(reader.metadata(), reader.keyId(at, i), likely);
                if (place == ShreddedKeys.ABSENT) {
                    left[leftCount++] = i;
                } else if (positions[place] == VariantReader.MISSING) {
                    positions[place] = reader.child(at, i);
                    likely = place + 1;
                }
            }
            if (leftCount == 0) {
                value.add(repetition, definition);
            } else {
                appendFields(at, left, leftCount, (BytesVector) value.values());
                value.addPresent(repetition);
            }
            for (int i = 0; i < inner.length; i++) {
                if (positions[i] == VariantReader.MISSING) {
                    inner[i].addNothing(repetition, definition + 1);
                } else {
                    inner[i].add(positions[i], repetition);
                }
            }
        }
    }

    /** Appends an object of some fields of another, which keep the ids of their keys. */
    private void appendFields(int object, int[] fields, int count, BytesVector into) {
        int bytes = 0;
        for (int i = 0; i < count; i++) {
            bytes += reader.size(reader.child(object, fields[i]));
        }
        int idWidth = VariantEncoding.width(reader.metadata().count() - 1);
        int offsetWidth = VariantEncoding.width(bytes);
        int headerSize = VariantEncoding.headerSize(count, idWidth, offsetWidth);
        header.truncate(0);
        header.extend(headerSize);
        long start = into.extend(headerSize + bytes);
        int ids = VariantEncoding.putHeader(header.array(), 0, count, idWidth, offsetWidth);
        int offsets = ids + count * idWidth;
        for (int i = 0, offset = 0; i < count; i++) {
            int at = reader.child(object, fields[i]);
            int size = reader.size(at);
            ids = VariantEncoding.put(header.array(), ids, reader.keyId(object, fields[i]), idWidth);
            offsets = VariantEncoding.put(header.array(), offsets, offset, offsetWidth);
            into.data().write(start + headerSize + offset, reader.bytes(), at, size);
            offset += size;
        }
        VariantEncoding.put(header.array(), offsets, bytes, offsetWidth);
        into.data().write(start, header.array(), 0, headerSize);
    }
}
