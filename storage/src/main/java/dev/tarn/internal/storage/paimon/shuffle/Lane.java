package dev.tarn.internal.storage.paimon.shuffle;

import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.RowStore;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** The waiting rows of some destinations, in the order of their arrival. Thread-safe; all adding ends before any reading. */
public final class Lane {
    private final Queue<Piece> pieces = new ArrayDeque<>();
    private long rows;
    private long bytes;
    private long firstDestination;
    private boolean mixed;

    /** Notes some rows, whose last column is their destination, and the copy that was made of them. */
    synchronized void add(RowStore piece, Piece copy) {
        LongVector destinations = (LongVector) piece.vector(piece.vectors().size() - 1);
        if (rows == 0) {
            firstDestination = destinations.get(0);
        }
        for (int row = 0; row < piece.size(); row++) {
            mixed |= destinations.get(row) != firstDestination;
        }
        rows += piece.size();
        bytes += piece.byteSize();
        pieces.add(copy);
    }

    public synchronized long rows() {
        return rows;
    }

    public synchronized long bytes() {
        return bytes;
    }

    public synchronized boolean hasSeveralDestinations() {
        return mixed;
    }

    /** Reads the rows, once. */
    public BatchReader reader(RowStore buffer) {
        return new BatchReader() {
            private @Nullable Piece lent;

            @Override
            public Poll poll() {
                if (lent != null) {
                    lent.discard();
                }
                lent = nextPiece();
                return lent == null ? Poll.Done.DONE : new Poll.Ready(lent.read(buffer));
            }
        };
    }

    private synchronized @Nullable Piece nextPiece() {
        return pieces.poll();
    }
}
