package dev.tarn.internal.vector.data.variant;

import static dev.tarn.internal.vector.data.variant.VariantEncoding.put;

import dev.tarn.internal.vector.data.memory.ByteSizes;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Numbers the keys of a value as they come, and then sorts them into its metadata.
 *
 * <p>Rows mostly have the keys of the row before, in the same order. For as long as they do, a key costs one comparison,
 * and if they do to the end, the metadata is that row's too.
 */
final class KeyDictionary {
    /** Unknown to whoever writes the keys, so that they cannot be made to collide. */
    private final long multiplier = ThreadLocalRandom.current().nextLong() | 1;

    private byte[] text = new byte[128];
    private int[] starts = new int[17];
    private int count;

    /** How many keys are stored. Those from {@code count} on are left from the value before. */
    private int stored;

    /** Open addressing over the stored keys: a key's number plus one. */
    private int[] slots = new int[32];

    private int[] ids = {};
    private int[] sorted = {};
    private byte[] metadata = {};
    private int metadataSize;

    /** How many of the stored keys the metadata is for, or -1. */
    private int described = -1;

    void clear() {
        count = 0;
    }

    /** Returns the number of a key, which counts from 0 in the order of first use. */
    int add(byte[] from, int at, int length) {
        if (count < stored && matches(count, from, at, length)) {
            return count++;
        }
        int known = slots[slot(from, at, length)] - 1;
        if (known >= 0 && known < count) {
            return known;
        }
        while (stored > count) {
            // The latest key is the last of its chain, so no other is cut off.
            stored--;
            slots[slot(text, starts[stored], length(stored))] = 0;
        }
        if (count + 1 == starts.length) {
            grow();
        }
        int end = starts[count] + length;
        if (end > text.length) {
            ByteSizes.checkLength(end);
            text = Arrays.copyOf(text, 2 * end);
        }
        System.arraycopy(from, at, text, starts[count], length);
        starts[count + 1] = end;
        slots[slot(from, at, length)] = count + 1;
        stored++;
        described = -1;
        return count++;
    }

    /** Sorts the keys, and encodes the metadata. */
    void seal() {
        if (described == count) {
            return;
        }
        if (ids.length < count) {
            ids = new int[starts.length];
            sorted = new int[starts.length];
        }
        for (int key = 0; key < count; key++) {
            sorted[key] = key;
        }
        sort(0, count);
        int width = VariantEncoding.width(Math.max(count, starts[count]));
        int keys = 1 + (count + 2) * width;
        metadataSize = keys + starts[count];
        if (metadata.length < metadataSize) {
            metadata = new byte[2 * metadataSize];
        }
        metadata[0] =
                (byte) (VariantEncoding.VERSION | (count > 0 ? VariantEncoding.SORTED_KEYS : 0) | (width - 1) << 6);
        int at = put(metadata, put(metadata, 1, count, width), 0, width);
        for (int id = 0, offset = 0; id < count; id++) {
            int key = sorted[id];
            ids[key] = id;
            System.arraycopy(text, starts[key], metadata, keys + offset, length(key));
            offset += length(key);
            at = put(metadata, at, offset, width);
        }
        described = count;
    }

    /** Returns a key's id in the sealed metadata. Ids are in the order of their keys. */
    int id(int key) {
        return ids[key];
    }

    byte[] metadata() {
        return metadata;
    }

    int metadataSize() {
        return metadataSize;
    }

    /** A merge sort, which borrows {@code ids} for the left half. */
    private void sort(int from, int to) {
        if (to - from < 2) {
            return;
        }
        int middle = (from + to) >>> 1;
        sort(from, middle);
        sort(middle, to);
        System.arraycopy(sorted, from, ids, from, middle - from);
        for (int left = from, right = middle, next = from; left < middle; next++) {
            sorted[next] = right < to && precedes(sorted[right], ids[left]) ? sorted[right++] : ids[left++];
        }
    }

    private boolean precedes(int key, int other) {
        return Arrays.compareUnsigned(text, starts[key], starts[key + 1], text, starts[other], starts[other + 1]) < 0;
    }

    private void grow() {
        starts = Arrays.copyOf(starts, 2 * count + 1);
        slots = new int[4 * count];
        for (int key = 0; key < count; key++) {
            slots[slot(text, starts[key], length(key))] = key + 1;
        }
    }

    /** Returns the slot that holds a key, or the free one that would. */
    private int slot(byte[] from, int at, int length) {
        long hash = length;
        for (int i = 0; i < length; i++) {
            hash = (Long.rotateLeft(hash, 29) + from[at + i]) * multiplier;
        }
        int mask = slots.length - 1;
        int slot = (int) (hash >>> 32) & mask;
        while (slots[slot] != 0 && !matches(slots[slot] - 1, from, at, length)) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private boolean matches(int key, byte[] from, int at, int length) {
        return Arrays.equals(text, starts[key], starts[key + 1], from, at, at + length);
    }

    private int length(int key) {
        return starts[key + 1] - starts[key];
    }
}
