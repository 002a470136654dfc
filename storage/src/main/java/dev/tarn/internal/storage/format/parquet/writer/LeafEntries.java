package dev.tarn.internal.storage.format.parquet.writer;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.format.parquet.writer.FileSchema.Node;
import dev.tarn.internal.storage.format.parquet.writer.chunk.ChunkWriter;
import dev.tarn.internal.storage.format.parquet.writer.chunk.Triplets;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the entries of one leaf as they come one by one, and passes them to its chunk in blocks. */
final class LeafEntries {
    private static final int BLOCK = 1024;

    private final Node leaf;
    private final Vector values;
    private final byte[] repetitions = new byte[BLOCK];
    private final byte[] definitions = new byte[BLOCK];
    private @Nullable ChunkWriter chunk;
    private int count;
    private long passed;

    LeafEntries(Node leaf, Arena arena) {
        arena.reserveHeap(2 * BLOCK);
        this.leaf = leaf;
        this.values = Vector.create(leaf.type(), arena);
    }

    void begin(List<ChunkWriter> chunks) {
        chunk = chunks.get(leaf.firstLeaf());
        passed = 0;
    }

    /** Returns the vector to which a value is appended before {@link #addPresent}. */
    Vector values() {
        return values;
    }

    void addPresent(byte repetition) throws IOException {
        add(repetition, leaf.definition());
    }

    void add(byte repetition, int definition) throws IOException {
        repetitions[count] = repetition;
        definitions[count++] = (byte) definition;
        if (count == BLOCK) {
            pass();
        }
    }

    /** Passes on the rest, and returns how many entries there have been since {@link #begin}. */
    long end() throws IOException {
        if (count > 0) {
            pass();
        }
        chunk = null;
        return passed;
    }

    private void pass() throws IOException {
        requireNonNull(chunk).add(new Triplets(repetitions, definitions, count, Column.flat(values), values.size()));
        values.clear();
        passed += count;
        count = 0;
    }
}
