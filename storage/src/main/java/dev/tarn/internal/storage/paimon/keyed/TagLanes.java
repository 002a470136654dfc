package dev.tarn.internal.storage.paimon.keyed;

import dev.tarn.internal.storage.paimon.shuffle.Lane;
import dev.tarn.internal.storage.paimon.shuffle.Lanes;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.runtime.pipeline.Inline;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The hash partitions in which the tags and rows of {@link DynamicBuckets} wait. One with too many tags for a hash table is
 * partitioned again. Any thread may add, and after that one takes.
 */
final class TagLanes {
    /** A state and a tag. */
    static final List<Type> TAG_TYPES = List.of(Type.Scalar.BIGINT, Type.Scalar.BIGINT);

    /** The lanes at each depth. A tag's remainder chooses its lane, so these share no factor. */
    private static final List<Integer> COUNTS = List.of(32, 31, 29);

    final Lanes tags;
    final Lanes rows;

    private final List<Type> rowTypes;
    private final long mostTags;
    private final long gatheredBytes;
    private final Arena arena;
    private final Deque<Pair> pending = new ArrayDeque<>();

    /** The memory of the latest split at each depth. Its lanes are all taken before the next. */
    private final Map<Integer, Arena> splits = new HashMap<>();

    /** Some tags, and the waiting rows that have them. */
    record Pair(Lane tags, Lane rows, int depth) {}

    /**
     * @param mostTags how many fit in a hash table
     * @param gatheredBytes what a split may hold before it stores rows
     */
    TagLanes(List<Type> rowTypes, long mostTags, long gatheredBytes, Arena arena) {
        this.rowTypes = rowTypes;
        this.mostTags = mostTags;
        this.gatheredBytes = gatheredBytes;
        this.arena = arena;
        this.tags = new Lanes(TAG_TYPES, COUNTS.get(0), arena);
        this.rows = new Lanes(rowTypes, COUNTS.get(0), arena);
        push(tags, rows, 0);
    }

    boolean isEmpty() {
        return pending.isEmpty();
    }

    /** A lane that is too long even at the last depth has few keys, many times over. */
    boolean needsSplit() {
        Pair next = pending.element();
        return next.tags().rows() > mostTags && next.depth() + 1 < COUNTS.size();
    }

    /** Returns a reader of no rows, which partitions the next pair again. Those taken before must be done with. */
    BatchReader splitting() {
        Pair whole = pending.remove();
        int depth = whole.depth() + 1;
        Arena memory = arena.newChild();
        Arena previous = splits.put(depth, memory);
        if (previous != null) {
            previous.close();
        }
        Lanes fewerTags = new Lanes(TAG_TYPES, COUNTS.get(depth), memory);
        Lanes fewerRows = new Lanes(rowTypes, COUNTS.get(depth), memory);
        push(fewerTags, fewerRows, depth);
        return Inline.sequence(List.of(
                () -> moving(whole.tags(), TAG_TYPES, fewerTags), () -> moving(whole.rows(), rowTypes, fewerRows)));
    }

    /** Takes the next pair, and as many more as fit beside it. */
    List<Pair> takeSlice() {
        List<Pair> slice = new ArrayList<>();
        long room = mostTags;
        do {
            room -= pending.element().tags().rows();
            slice.add(pending.remove());
        } while (!pending.isEmpty() && pending.element().tags().rows() <= room);
        return slice;
    }

    private void push(Lanes someTags, Lanes someRows, int depth) {
        for (int lane = COUNTS.get(depth) - 1; lane >= 0; lane--) {
            pending.push(new Pair(someTags.get(lane), someRows.get(lane), depth));
        }
    }

    private BatchReader moving(Lane from, List<Type> types, Lanes into) {
        return Inline.scoped(
                memory -> {
                    Lanes.Entrance entrance = into.newEntrance(gatheredBytes, memory);
                    return Inline.sequence(List.of(
                            () -> Inline.drain(from.reader(new RowStore(types, memory)), entrance::add),
                            () -> Inline.until(() -> {
                                entrance.flush();
                                return true;
                            })));
                },
                arena);
    }
}
