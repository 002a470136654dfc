package dev.tarn.internal.storage.paimon.shuffle;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.RowWidths;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.operator.spill.Spill;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A fixed number of hash partitions in which rows wait. Thread-safe. */
public final class Lanes {
    /** Each task gathers rows for every lane at once, so little memory means few lanes. */
    private static final long MEMORY_PER_LANE = 1 << 20;

    private static final int HEAP_SHARE = 8;
    private static final int FEWEST = 16;
    private static final int MOST = 512;

    private final List<Type> types;
    private final List<Lane> lanes;
    private final PieceStore pieces;

    /** Takes rows of these types. The last column is not negative, and its remainder chooses a row's lane. */
    public Lanes(List<Type> types, int count, Arena arena) {
        this.types = types;
        this.lanes = Stream.generate(Lane::new).limit(count).toList();
        this.pieces = new PieceStore(types, arena);
    }

    /** Returns as many lanes as all tasks can gather rows of so many columns for. */
    public static int countFor(int columns, int threads, MemoryBudget budget) {
        long fitting = Math.min(
                budget.limit() / MEMORY_PER_LANE,
                budget.heap().limit() / HEAP_SHARE / PieceStore.VECTOR_BYTES / columns);
        return (int) Math.max(FEWEST, Math.min(MOST, fitting / threads));
    }

    public Lane get(int number) {
        return lanes.get(number);
    }

    /** Returns a way in that gathers no more than so many bytes. */
    public Entrance newEntrance(long mostBytes, Arena arena) {
        return new Entrance(mostBytes, arena);
    }

    /** Returns those with rows, the largest first, so that the workers end together. */
    public List<Lane> filled() {
        return lanes.stream()
                .filter(lane -> lane.rows() > 0)
                .sorted(Comparator.comparingLong(Lane::bytes).reversed())
                .toList();
    }

    private void store(RowStore rows, Lane lane) {
        lane.add(rows, pieces.add(rows));
        rows.clear();
    }

    /** One task's way in. It gathers each lane's rows into pieces that are worth storing. */
    public final class Entrance {
        private final Arena arena;
        private final long mostBytes;
        private final @Nullable RowStore[] gathered = new RowStore[lanes.size()];
        private final int[] laneOfRow = new int[Batch.MAX_ROWS];
        private final int[] rowsByLane = new int[Batch.MAX_ROWS];
        private final RowWidths widths = new RowWidths();
        private Arena memory;
        private int open;

        private Entrance(long mostBytes, Arena arena) {
            this.arena = arena;
            this.mostBytes = mostBytes;
            this.memory = arena.newChild();
        }

        public void add(Batch batch) {
            for (Batch rest = batch; !rest.isEmpty(); ) {
                int count = widths.rowsReaching(rest, mostBytes / 4);
                scatter(rest.slice(0, count));
                rest = rest.slice(count, rest.rows() - count);
            }
        }

        private void scatter(Batch batch) {
            int[] ends = groupByLane(batch);
            List<RowStore> stores = new ArrayList<>();
            List<int[]> positions = new ArrayList<>();
            for (int lane = 0, start = 0; lane < ends.length; start = ends[lane++]) {
                if (start < ends[lane]) {
                    stores.add(pieceWithRoom(lane, ends[lane] - start));
                    positions.add(Arrays.copyOfRange(rowsByLane, start, ends[lane]));
                }
            }
            RowStore.scatter(batch, stores, positions);
            if (memory.reservedBytes() > mostBytes) {
                flush();
            }
        }

        /** A counting sort into {@link #rowsByLane}. Returns where each lane's rows end. */
        private int[] groupByLane(Batch batch) {
            Column destinations = batch.column(types.size() - 1);
            int[] next = new int[lanes.size()];
            for (int row = 0; row < batch.rows(); row++) {
                laneOfRow[row] = (int) (destinations.longs().get(destinations.id(row)) % next.length);
                next[laneOfRow[row]]++;
            }
            for (int lane = 0, start = 0; lane < next.length; lane++) {
                int count = next[lane];
                next[lane] = start;
                start += count;
            }
            for (int row = 0; row < batch.rows(); row++) {
                rowsByLane[next[laneOfRow[row]]++] = row;
            }
            return next;
        }

        private RowStore pieceWithRoom(int lane, int rows) {
            RowStore piece = gathered[lane];
            if (piece == null) {
                piece = pieces.newStore(memory);
                gathered[lane] = piece;
                open++;
            } else if (piece.size() + rows > Batch.MAX_ROWS || piece.byteSize() >= pieceBytes()) {
                store(requireNonNull(gathered[lane]), lanes.get(lane));
            }
            return piece;
        }

        /** Small enough, if that can be, for all lanes to keep their buffers, which take up to twice what they hold. */
        private long pieceBytes() {
            long usual = Spill.chunkBytes(memory);
            return Math.max(usual / 4, Math.min(usual, mostBytes / 3 / open));
        }

        /** Stores all that it has gathered, and frees its memory. */
        public void flush() {
            for (int lane = 0; lane < gathered.length; lane++) {
                RowStore piece = gathered[lane];
                if (piece != null) {
                    store(piece, lanes.get(lane));
                    piece.close();
                    gathered[lane] = null;
                }
            }
            open = 0;
            memory.close();
            memory = arena.newChild();
        }
    }
}
