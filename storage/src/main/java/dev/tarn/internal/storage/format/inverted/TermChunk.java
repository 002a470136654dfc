package dev.tarn.internal.storage.format.inverted;

import dev.tarn.internal.storage.format.parquet.writer.encode.HeapBytes;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.function.text.Tokenizer;

/** The terms of some consecutive rows within one window. It notes them row by row, and then gives them term by term. */
final class TermChunk {
    private final TermTable table;
    private final byte[] term = new byte[IndexFormat.LONGEST_TERM + Tokenizer.SLACK];

    /** The number of each occurrence's term, and by row where its occurrences end. */
    private final Buffer numbers;

    private final Buffer rowEnds;

    /** The row of each occurrence in the order of the terms, and by term where those end. */
    private final Buffer inverted;

    private final Buffer termEnds;
    private final HeapBytes piece;
    private int firstRow;
    private int rows;
    private int occurrences;
    private int emitted;

    TermChunk(Arena arena) {
        this.table = new TermTable(arena);
        this.numbers = arena.newBuffer();
        this.rowEnds = arena.newBuffer();
        this.inverted = arena.newBuffer();
        this.termEnds = arena.newBuffer();
        this.piece = new HeapBytes(arena);
    }

    int occurrences() {
        return occurrences;
    }

    /** Returns the number of the row that comes next. */
    int endRow() {
        return firstRow + rows;
    }

    void add(Column texts, int row, Tokenizer tokenizer) {
        if (texts.isNull(row)) {
            term[0] = IndexFormat.NULL_TERM.array()[0];
            addOccurrence(1);
        } else {
            BytesVector values = texts.bytes();
            tokenizer.start(values.data(), values.start(texts.id(row)), values.start(texts.id(row) + 1));
            for (int length; (length = tokenizer.next(term, IndexFormat.LONGEST_TERM)) > 0; ) {
                addOccurrence(length);
            }
        }
        rowEnds.ensure((rows + 1L) * Integer.BYTES);
        rowEnds.setInt(rows++, occurrences);
    }

    private void addOccurrence(int length) {
        numbers.ensure((occurrences + 1L) * Integer.BYTES);
        numbers.setInt(occurrences++, table.add(term, length));
    }

    /** Fills a vector with the next {@link PartialPostings}. If none is left it returns false, and is empty for the rows that follow. */
    boolean emit(BytesVector pieces) {
        BytesVector terms = table.terms();
        if (emitted == 0) {
            invert(terms.size());
        }
        pieces.clear();
        for (; emitted < terms.size() && pieces.size() < Batch.MAX_ROWS; emitted++) {
            piece.truncate(0);
            piece.write(terms.data(), terms.start(emitted), terms.length(emitted));
            PartialPostings.appendRows(
                    inverted, emitted == 0 ? 0 : termEnds.getInt(emitted - 1), termEnds.getInt(emitted), piece);
            pieces.append(piece.array(), 0, piece.size());
        }
        if (pieces.size() > 0) {
            return true;
        }
        table.clear();
        firstRow += rows;
        rows = 0;
        occurrences = 0;
        emitted = 0;
        return false;
    }

    /** A counting sort, which keeps each term's rows rising. */
    private void invert(int terms) {
        termEnds.ensure((long) terms * Integer.BYTES);
        termEnds.fill(0, (long) terms * Integer.BYTES, (byte) 0);
        for (int i = 0; i < occurrences; i++) {
            int number = numbers.getInt(i);
            termEnds.setInt(number, termEnds.getInt(number) + 1);
        }
        int start = 0;
        for (int number = 0; number < terms; number++) {
            int count = termEnds.getInt(number);
            termEnds.setInt(number, start);
            start += count;
        }
        inverted.ensure((long) occurrences * Integer.BYTES);
        int i = 0;
        for (int row = 0; row < rows; row++) {
            for (int end = rowEnds.getInt(row); i < end; i++) {
                int number = numbers.getInt(i);
                int place = termEnds.getInt(number);
                termEnds.setInt(number, place + 1);
                inverted.setInt(place, firstRow + row);
            }
        }
    }
}
