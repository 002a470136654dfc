package dev.tarn.internal.vector.runtime.distributed;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Hashes;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.operator.spill.RowBytes;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/** Sorts one task's rows by the tasks that are to get them, as bytes. For one thread. */
public final class Outbox {
    /** What all targets' unsent rows take together. */
    private static final int BUFFERED_BYTES = 8 << 20;

    private static final int SMALLEST_PIECE = 16 << 10;
    private static final int LARGEST_PIECE = 512 << 10;

    /** Every task gets, and must hold, the smaller side of a join. */
    private static final long MOST_BROADCAST_BYTES = 256 << 20;

    private static final long LEAST_BROADCAST_SHARE = 16 << 20;

    private final Fragment fragment;
    private final Fragment.Routing routing;
    private final int task;
    private final List<Type> types;
    private final MemoryBudget budget;
    private final ObjIntConsumer<byte[]> sender;
    private final int pieceBytes;
    private final Map<Integer, ByteArrayOutputStream> unsent = new HashMap<>();
    private final long[] hashes = new long[Batch.MAX_ROWS];
    private long broadcastBytes;

    /** Hands {@code sender} each piece, with the number of the task that it is for. */
    public Outbox(Fragment fragment, int task, MemoryBudget budget, ObjIntConsumer<byte[]> sender) {
        this.fragment = fragment;
        this.routing = requireNonNull(fragment.routing());
        this.task = task;
        this.types = Field.types(fragment.plan().fields());
        this.budget = budget;
        this.sender = sender;
        this.pieceBytes = Math.max(SMALLEST_PIECE, Math.min(LARGEST_PIECE, BUFFERED_BYTES / routing.targets()));
    }

    public void add(Batch batch) {
        try (Arena scratch = budget.newArena()) {
            if (routing.keys().isEmpty() || routing.targets() == 1) {
                add(routing.kind() == Fragment.Routing.Kind.IN_PLACE ? task : 0, batch, scratch);
            } else {
                scatter(batch, scratch);
            }
        }
    }

    private void scatter(Batch batch, Arena scratch) {
        Hashes.ofRows(batch.project(routing.keys()), hashes);
        // Each row's target above its position, so that sorting brings a target's rows together.
        long[] rows = new long[batch.rows()];
        // Hashed again, since the receiver's own tables and spills go by the bits of the first.
        Arrays.setAll(
                rows, row -> (long) Math.floorMod(Hashes.of(hashes[row]), routing.targets()) << Integer.SIZE | row);
        Arrays.sort(rows);
        for (int from = 0, to = 1; from < rows.length; from = to++) {
            int target = (int) (rows[from] >> Integer.SIZE);
            while (to < rows.length && rows[to] >> Integer.SIZE == target) {
                to++;
            }
            int[] positions =
                    Arrays.stream(rows, from, to).mapToInt(row -> (int) row).toArray();
            add(target, batch.select(positions, positions.length), scratch);
        }
    }

    private void add(int target, Batch rows, Arena scratch) {
        ByteArrayOutputStream bytes = unsent.computeIfAbsent(target, first -> new ByteArrayOutputStream());
        RowBytes.write(rows, types, scratch, bytes);
        if (bytes.size() >= pieceBytes) {
            unsent.remove(target);
            send(target, bytes.toByteArray());
        }
    }

    /** Sends what is left. */
    public void finish() {
        unsent.forEach((target, bytes) -> send(target, bytes.toByteArray()));
        unsent.clear();
    }

    private void send(int target, byte[] piece) {
        if (routing.kind() != Fragment.Routing.Kind.TO_ALL) {
            sender.accept(piece, target);
            return;
        }
        broadcastBytes += piece.length;
        long most = Math.max(LEAST_BROADCAST_SHARE, MOST_BROADCAST_BYTES / fragment.tasks());
        if (broadcastBytes > most) {
            throw Fragment.refusal(
                    "join two large inputs unless it is on their bucket keys. One must be sent to every task, and a task that reads it has found more than %s."
                            .formatted(ByteSizes.format(most)));
        }
        IntStream.range(0, routing.targets()).forEach(each -> sender.accept(piece, each));
    }
}
