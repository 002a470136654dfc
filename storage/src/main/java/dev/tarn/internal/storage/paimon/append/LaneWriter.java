package dev.tarn.internal.storage.paimon.append;

import dev.tarn.internal.storage.paimon.shuffle.Lane;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.memory.Arena;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** One worker's part in writing the files: it takes one lane after another, for as long as any is left. */
final class LaneWriter {
    private final Target target;
    private final Queue<Lane> lanes;
    private final Arena arena;
    private final LaneSorter sorter;
    private @Nullable OpenLane lane;
    private @Nullable DestinationWriter writer;
    private Batch batch = Batch.EMPTY;
    private int unwritten;

    private record OpenLane(BatchReader rows, long expectedBytes, Arena memory) {}

    LaneWriter(Target target, Queue<Lane> lanes, Arena arena) {
        this.target = target;
        this.lanes = lanes;
        this.arena = arena;
        this.sorter = new LaneSorter(target.waitingTypes(), target.clustering(), target.share(), arena);
    }

    /** Does a little work, and returns true when there is no more. */
    boolean step() {
        if (lane == null) {
            Lane next = lanes.poll();
            if (next == null) {
                arena.close();
                return true;
            }
            Arena memory = arena.newChild();
            lane = new OpenLane(sorter.read(next, memory), next.bytes(), memory);
        }
        if (unwritten < batch.rows()) {
            writeOneDestination(lane.expectedBytes());
        } else if (lane.rows().poll() instanceof Poll.Ready ready) {
            batch = ready.batch();
            unwritten = 0;
        } else {
            endDestination();
            lane.memory().close();
            lane = null;
        }
        return false;
    }

    private void writeOneDestination(long expectedBytes) {
        Column destinations = batch.column(target.carried().size());
        long destination = destinations.longs().get(destinations.id(unwritten));
        int end = unwritten + 1;
        while (end < batch.rows() && destinations.longs().get(destinations.id(end)) == destination) {
            end++;
        }
        if (writer == null || writer.destination() != destination) {
            endDestination();
            writer = new DestinationWriter(target, destination, expectedBytes, arena);
        }
        writer.write(batch, unwritten, end);
        unwritten = end;
    }

    private void endDestination() {
        if (writer != null) {
            writer.finish();
            writer = null;
        }
    }
}
