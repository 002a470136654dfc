package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds the words of some ranks without sorting, in linear time whatever the words are, and off the heap.
 *
 * <p>It cuts the range from the lowest word to the highest into equal buckets, and counts the words in each. That tells which
 * buckets hold a wanted rank, and only their words go on to the next round. A million words take two or three rounds, of which all
 * but the first are short.
 */
final class RadixSelect {
    private static final int MOST_DIGIT_BITS = 11;
    private static final int SORTED_UP_TO = 24;
    private static final int UNWANTED = -1;

    private final Buffer input;
    private final Buffer spare;
    private int[] buckets = {};
    private int[] ranks = {};
    private long[] found = {};

    RadixSelect(Arena arena) {
        this.input = arena.newBuffer();
        this.spare = arena.newBuffer();
    }

    /** Returns where to put the words. A selection overwrites them. */
    Buffer input() {
        return input;
    }

    /** Finds the words of some rising ranks, which count from 0, among the first {@code count}. */
    void select(int count, int[] wanted) {
        ranks = wanted;
        if (found.length < ranks.length) {
            found = new long[ranks.length];
        }
        if (ranks.length > 0) {
            select(input, new Stretch(0, count, 0, 0, ranks.length));
        }
    }

    /** Returns the word of a rank that was selected. */
    long wordOf(int rank) {
        return found[Arrays.binarySearch(ranks, rank)];
    }

    /**
     * The words at some places, which have the ranks from {@code lowestRank} on, in any order.
     *
     * @param firstWanted with {@code endWanted}, which of the wanted ranks are among them
     */
    private record Stretch(int from, int to, int lowestRank, int firstWanted, int endWanted) {}

    private void select(Buffer words, Stretch stretch) {
        int count = stretch.to() - stretch.from();
        if (count <= SORTED_UP_TO) {
            sort(words, stretch.from(), stretch.to());
            for (int i = stretch.firstWanted(); i < stretch.endWanted(); i++) {
                found[i] = words.getLong(stretch.from() + ranks[i] - stretch.lowestRank());
            }
            return;
        }
        Cancellation.check();
        long lowest = Long.MAX_VALUE;
        long highest = Long.MIN_VALUE;
        for (int place = stretch.from(); place < stretch.to(); place++) {
            lowest = Math.min(lowest, words.getLong(place));
            highest = Math.max(highest, words.getLong(place));
        }
        if (lowest == highest) {
            Arrays.fill(found, stretch.firstWanted(), stretch.endWanted(), lowest);
            return;
        }
        int digitBits = Math.min(MOST_DIGIT_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(count));
        int shift = Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(highest - lowest) - digitBits);
        if (buckets.length < 1 << digitBits) {
            buckets = new int[1 << digitBits];
        }
        Arrays.fill(buckets, 0, 1 << digitBits, 0);
        countBuckets(words, stretch, lowest, shift);
        List<Stretch> wanted = placeBuckets(stretch, 1 << digitBits);
        Buffer other = words == input ? spare : input;
        other.ensure((long) wanted.get(wanted.size() - 1).to() * Long.BYTES);
        distribute(words, stretch, lowest, shift, other);
        for (Stretch bucket : wanted) {
            select(other, bucket);
        }
    }

    private void countBuckets(Buffer words, Stretch stretch, long lowest, int shift) {
        int[] counts = buckets;
        for (int place = stretch.from(); place < stretch.to(); place++) {
            counts[(int) ((words.getLong(place) - lowest) >>> shift)]++;
        }
    }

    /** Replaces each bucket's count by where its words go, side by side within the stretch, and returns the wanted ones. */
    private List<Stretch> placeBuckets(Stretch stretch, int bucketCount) {
        List<Stretch> wanted = new ArrayList<>();
        int place = stretch.from();
        int rank = stretch.lowestRank();
        int next = stretch.firstWanted();
        for (int bucket = 0; bucket < bucketCount; bucket++) {
            int count = buckets[bucket];
            int first = next;
            while (next < stretch.endWanted() && ranks[next] < rank + count) {
                next++;
            }
            buckets[bucket] = next == first ? UNWANTED : place;
            if (next > first) {
                wanted.add(new Stretch(place, place + count, rank, first, next));
                place += count;
            }
            rank += count;
        }
        return wanted;
    }

    private void distribute(Buffer words, Stretch stretch, long lowest, int shift, Buffer into) {
        int[] places = buckets;
        for (int place = stretch.from(); place < stretch.to(); place++) {
            long word = words.getLong(place);
            int bucket = (int) ((word - lowest) >>> shift);
            if (places[bucket] != UNWANTED) {
                into.setLong(places[bucket]++, word);
            }
        }
    }

    private static void sort(Buffer words, int from, int to) {
        for (int next = from + 1; next < to; next++) {
            long word = words.getLong(next);
            int place = next;
            for (; place > from && words.getLong(place - 1) > word; place--) {
                words.setLong(place, words.getLong(place - 1));
            }
            words.setLong(place, word);
        }
    }
}
