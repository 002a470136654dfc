package dev.tarn.internal.storage.paimon.shuffle;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import java.util.ArrayList;
import java.util.List;

/** Rows in the order of {@link SortedRuns}. One thread adds to it, and then any number read it. */
final class Run {
    private final List<Part> parts = new ArrayList<>();

    /** A piece, with the destinations of its first and last rows. */
    record Part(Piece piece, long first, long last) {}

    void add(Batch rows, Piece piece) {
        parts.add(new Part(piece, destinationOf(rows, 0), destinationOf(rows, rows.rows() - 1)));
    }

    List<Part> parts() {
        return parts;
    }

    static long destinationOf(Batch rows, int row) {
        Column destinations = rows.column(rows.columns().size() - 1);
        return destinations.longs().get(destinations.id(row));
    }
}
