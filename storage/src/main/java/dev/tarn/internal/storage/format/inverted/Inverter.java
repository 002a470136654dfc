package dev.tarn.internal.storage.format.inverted;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.function.text.Tokenizer;
import dev.tarn.internal.vector.runtime.pipeline.Operator;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Turns the texts of a file, in order, into {@link PartialPostings}: a piece for each term and each chunk of rows. */
final class Inverter implements Operator {
    private static final int BYTES_PER_OCCURRENCE = 32;
    private static final int MOST_OCCURRENCES = 1 << 20;

    /** A chunk takes about this part of the memory limit at most. */
    private static final int CHUNK_SHARE = 16;

    private static final int OCCURRENCES_PER_STEP = 1 << 16;

    private final Tokenizer tokenizer = new Tokenizer();
    private final int mostOccurrences;
    private final BytesVector pieces;
    private final TermChunk chunk;
    private Batch input = Batch.EMPTY;
    private int nextInput;
    private boolean emitting;
    private boolean dependsOnZone;

    Inverter(Arena arena) {
        this.mostOccurrences =
                (int) Math.min(MOST_OCCURRENCES, arena.budget().limit() / CHUNK_SHARE / BYTES_PER_OCCURRENCE);
        this.pieces = new BytesVector(arena);
        this.chunk = new TermChunk(arena);
    }

    int rows() {
        return chunk.endRow();
    }

    BitSet charactersMet() {
        return tokenizer.charactersMet();
    }

    boolean dependsOnZone() {
        return dependsOnZone;
    }

    @Override
    public void accept(Batch texts) {
        input = texts;
        nextInput = 0;
        if (texts.columns().size() > 1 && !dependsOnZone) {
            dependsOnZone = differ(texts.column(0), texts.column(1), texts.rows());
        }
    }

    private static boolean differ(Column one, Column other, int rows) {
        return IntStream.range(0, rows)
                .anyMatch(row -> !one.isNull(row) && !one.bytes().isEqual(one.id(row), other.bytes(), other.id(row)));
    }

    /** Has {@link #next} give the pieces of the last rows. */
    @Override
    public void finish() {
        emitting = true;
    }

    @Override
    public @Nullable Batch next() {
        if (emitting) {
            if (chunk.emit(pieces)) {
                return Batch.flat(List.of(pieces), pieces.size());
            }
            emitting = false;
        }
        if (nextInput == input.rows()) {
            return null;
        }
        Column texts = input.column(0);
        int stop = chunk.occurrences() + OCCURRENCES_PER_STEP;
        while (nextInput < input.rows() && !emitting && chunk.occurrences() < stop) {
            chunk.add(texts, nextInput++, tokenizer);
            emitting = chunk.endRow() % IndexFormat.WINDOW_ROWS == 0 || chunk.occurrences() >= mostOccurrences;
        }
        return Batch.EMPTY;
    }
}
