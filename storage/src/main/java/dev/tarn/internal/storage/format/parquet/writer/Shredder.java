package dev.tarn.internal.storage.format.parquet.writer;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.format.parquet.writer.FileSchema.Node;
import dev.tarn.internal.storage.format.parquet.writer.chunk.ChunkWriter;
import dev.tarn.internal.storage.format.parquet.writer.chunk.Triplets;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Takes columns apart into the levels and values of their leaves, copying no value. For one thread. */
final class Shredder {
    /*
     * A block of slots goes down the tree, one node at a time. A slot is either the index of a value in the node's vector or, where
     * the path has ended in a NULL or an empty list, the complement of the definition level at which it did. The nullable arrays
     * [a, b], NULL and [] are the slots 0, 1, 2 of their vector, and give their elements these:
     *
     *     slot        0   1  ~0  ~1
     *     repetition  0   1   0   0
     *
     * A list passes a block on as soon as it is full, even within a row. So memory grows with the depth of a type, and not
     * with the size of a value.
     */

    private static final int BLOCK = Batch.MAX_ROWS;
    private static final byte[] ROW_STARTS = new byte[BLOCK];

    private final Arena arena;
    private final List<Scratch> byDepth = new ArrayList<>();
    private final Map<Integer, VariantShredder> variants = new HashMap<>();
    private long addedBytes;

    /** @param gaps false only if every slot is an index */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Block(int[] slots, byte[] repetitions, int count, boolean gaps) {}

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    private record Scratch(int[] slots, byte[] levels) {}

    Shredder(Arena arena) {
        this.arena = arena;
    }

    /** Adds the first {@code count} rows of a column to the chunks of its leaves. */
    void shred(Node node, Column column, int count, List<ChunkWriter> chunks) throws IOException {
        descend(node, column.values(), new Block(column.ids(), ROW_STARTS, count, false), chunks);
    }

    /** Returns how many bytes of levels VARIANT values have added since the last call, which their own sizes do not show. */
    long takeAddedBytes() {
        long bytes = addedBytes;
        addedBytes = 0;
        return bytes;
    }

    private void descend(Node node, Vector values, Block block, List<ChunkWriter> chunks) throws IOException {
        if (values instanceof ListVector lists) {
            expand(node, lists, block, chunks);
        } else if (values instanceof StructVector rows) {
            Block present = rows.mayHaveNulls() ? withoutNulls(node, rows, block) : block;
            for (int member = 0; member < node.children().size(); member++) {
                descend(node.children().get(member), rows.members().get(member), present, chunks);
            }
        } else if (node.type() == Type.Scalar.VARIANT) {
            split(node, (BytesVector) values, block, chunks);
        } else {
            Triplets entries = triplets(node, values, block);
            chunks.get(node.firstLeaf()).add(entries);
        }
    }

    private void split(Node node, BytesVector values, Block block, List<ChunkWriter> chunks) throws IOException {
        VariantShredder variant = variants.computeIfAbsent(node.firstLeaf(), leaf -> new VariantShredder(node, arena));
        variant.begin(chunks);
        for (int i = 0; i < block.count(); i++) {
            variant.add(values, resolve(node, values, block.slots()[i]), block.repetitions()[i]);
        }
        addedBytes += variant.end();
    }

    private void expand(Node node, ListVector lists, Block block, List<ChunkWriter> chunks) throws IOException {
        Node element = node.children().get(0);
        int[] slots = scratch(node).slots();
        byte[] repetitions = scratch(node).levels();
        int count = 0;
        boolean gaps = false;
        for (int i = 0; i < block.count(); i++) {
            int list = resolve(node, lists, block.slots()[i]);
            int length = list < 0 ? 0 : lists.length(list);
            int next = length > 0 ? lists.start(list) : list < 0 ? list : ~node.definition();
            byte repetition = block.repetitions()[i];
            for (int end = next + Math.max(1, length); next < end; next++) {
                if (count == BLOCK) {
                    descend(element, lists.elements(), new Block(slots, repetitions, count, gaps), chunks);
                    count = 0;
                }
                slots[count] = next;
                repetitions[count++] = repetition;
                repetition = (byte) element.repetition();
            }
            gaps |= length == 0;
        }
        descend(element, lists.elements(), new Block(slots, repetitions, count, gaps), chunks);
    }

    private Block withoutNulls(Node node, StructVector rows, Block block) {
        int[] slots = scratch(node).slots();
        for (int i = 0; i < block.count(); i++) {
            slots[i] = resolve(node, rows, block.slots()[i]);
        }
        return new Block(slots, block.repetitions(), block.count(), true);
    }

    private Triplets triplets(Node leaf, Vector values, Block block) {
        int count = block.count();
        byte[] definitions = scratch(leaf).levels();
        Arrays.fill(definitions, 0, count, (byte) leaf.definition());
        if (!block.gaps() && !values.mayHaveNulls()) {
            return new Triplets(block.repetitions(), definitions, count, new Column(values, block.slots()), count);
        }
        int[] ids = scratch(leaf).slots();
        int present = 0;
        for (int i = 0; i < count; i++) {
            int slot = resolve(leaf, values, block.slots()[i]);
            if (slot < 0) {
                definitions[i] = (byte) ~slot;
            } else {
                ids[present++] = slot;
            }
        }
        return new Triplets(block.repetitions(), definitions, count, new Column(values, ids), present);
    }

    /** Ends a slot's path here if its value is NULL. */
    private static int resolve(Node node, Vector values, int slot) {
        if (slot < 0 || !values.isNull(slot)) {
            return slot;
        }
        if (!node.nullable()) {
            List<String> path = node.path();
            String place = path.size() == 1 ? "" : " as its '%s' in Parquet".formatted(node.name());
            throw new TarnException(
                    ErrorKind.CONSTRAINT, "Column '%s' cannot take NULL%s".formatted(path.get(0), place));
        }
        return ~(node.definition() - 1);
    }

    private Scratch scratch(Node node) {
        int depth = node.path().size() - 1;
        while (byDepth.size() <= depth) {
            arena.reserveHeap(BLOCK * (Integer.BYTES + 1L));
            byDepth.add(new Scratch(new int[BLOCK], new byte[BLOCK]));
        }
        return byDepth.get(depth);
    }
}
