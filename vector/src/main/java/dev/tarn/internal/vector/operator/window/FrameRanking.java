package dev.tarn.internal.vector.operator.window;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.List;

/** A ranking with an order of its own, as in {@code rank(ORDER BY x)}. It shows the plain one each row's frame as its partition. */
final class FrameRanking implements WindowFunction {
    private final WindowFunction plain;
    private final Frames frames;
    private final RankIndex index;
    private final Places inFrames = new Places();

    FrameRanking(WindowFunction plain, List<SortKey> order, Frames frames, RowStore rows, int count, Arena arena) {
        this.plain = plain;
        this.frames = frames;
        this.index = new RankIndex(rows, count, order, row -> true, arena);
    }

    @Override
    public boolean prepareStep() {
        return index.prepareStep();
    }

    @Override
    public Column evaluate(Places places) {
        inFrames.first = places.first;
        inFrames.count = places.count;
        for (int i = 0; i < places.count; i++) {
            Frame frame = frames.of(places, i);
            int row = places.first + i;
            inFrames.partitionEnd[i] = frame.size();
            inFrames.peersEnd[i] = index.countPreceding(frame, row, RankIndex.Ties.ALL);
            inFrames.rank[i] = index.countPreceding(frame, row, RankIndex.Ties.NONE) + 1L;
            inFrames.rowNumber[i] = index.countPreceding(frame, row, RankIndex.Ties.EARLIER) + 1L;
        }
        return plain.evaluate(inFrames);
    }
}
