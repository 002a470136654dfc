package dev.tarn.internal.vector.data.variant;

import static dev.tarn.internal.vector.data.variant.VariantEncoding.put;
import static dev.tarn.internal.vector.data.variant.VariantEncoding.width;

import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.data.memory.PerValue;
import java.util.Arrays;

/**
 * The shape of a value that is being built, as nodes in the order of their arrival.
 *
 * <p>A container's header depends on the size of all that is inside it. Rather than move the contents once for each level,
 * one pass measures the nodes from last to first, and another writes each where its parent says.
 */
final class VariantTree {
    private static final int OBJECT = -1;
    private static final int ARRAY = -2;
    private static final int DROPPED = -1;

    /** For each node: where a scalar's encoding lies, or else OBJECT or ARRAY. */
    private int[] sources = new int[16];

    private int[] keys = new int[16];
    private int[] sizes = new int[16];

    /** The node that follows all that is inside this one. While a container is open, its parent. */
    private int[] nexts = new int[16];

    /** Where a container's children begin and end in {@code children}. */
    private int[] firsts = {};

    private int[] lasts = {};
    private int[] places = {};

    /** A key's id in the high word, and a node in the low. */
    private long[] children = {};

    private int nodes;
    private int open = -1;
    private int depth;

    void clear() {
        nodes = 0;
        open = -1;
        depth = 0;
    }

    void addScalar(int key, int source, int size) {
        int node = add(key, source);
        sizes[node] = size;
        nexts[node] = nodes;
    }

    void begin(int key, boolean object) {
        if (depth++ == VariantEncoding.MAX_DEPTH) {
            throw VariantEncoding.tooDeep();
        }
        int node = add(key, object ? OBJECT : ARRAY);
        nexts[node] = open;
        open = node;
    }

    void end() {
        int node = open;
        open = nexts[node];
        nexts[node] = nodes;
        depth--;
    }

    int depth() {
        return depth;
    }

    private int add(int key, int source) {
        if (nodes == sources.length) {
            grow();
        }
        keys[nodes] = key;
        sources[nodes] = source;
        return nodes++;
    }

    private void grow() {
        // A value takes at least a header and an offset.
        ByteSizes.checkLength(2L * nodes);
        sources = Arrays.copyOf(sources, 2 * nodes);
        keys = Arrays.copyOf(keys, 2 * nodes);
        sizes = Arrays.copyOf(sizes, 2 * nodes);
        nexts = Arrays.copyOf(nexts, 2 * nodes);
    }

    /** Returns the size of the whole value. */
    int measure(KeyDictionary dictionary) {
        if (open >= 0 || nodes == 0 || nexts[0] != nodes) {
            throw new IllegalStateException("not exactly one value was built");
        }
        if (places.length < nodes) {
            firsts = new int[sources.length];
            lasts = new int[sources.length];
            places = new int[sources.length];
            children = new long[sources.length];
        }
        int listed = 0;
        for (int node = nodes - 1; node >= 0; node--) {
            places[node] = DROPPED;
            if (sources[node] < 0) {
                firsts[node] = listed;
                listed = list(node, listed, dictionary);
                int bytes = contentSize(firsts[node], listed);
                sizes[node] =
                        bytes + VariantEncoding.headerSize(listed - firsts[node], idWidth(node, listed), width(bytes));
                ByteSizes.checkLength(sizes[node]);
                lasts[node] = listed;
            }
        }
        return sizes[0];
    }

    /** Lists a container's children, an object's by key and only the first of each. Returns where the list ends. */
    private int list(int node, int first, KeyDictionary dictionary) {
        boolean object = sources[node] == OBJECT;
        int last = first;
        for (int child = node + 1; child < nexts[node]; child = nexts[child]) {
            children[last++] = (object ? (long) dictionary.id(keys[child]) << 32 : 0) | child;
        }
        if (!object || last == first) {
            return last;
        }
        Arrays.sort(children, first, last);
        int kept = first + 1;
        for (int i = kept; i < last; i++) {
            if (id(i) != id(kept - 1)) {
                children[kept++] = children[i];
            }
        }
        return kept;
    }

    /** Writes the value that was measured. */
    void write(byte[] scalars, byte[] into, int at) {
        places[0] = at;
        for (int node = 0; node < nodes; node++) {
            if (places[node] == DROPPED) {
                continue;
            }
            if (sources[node] >= 0) {
                System.arraycopy(scalars, sources[node], into, places[node], sizes[node]);
            } else {
                writeHeader(node, into);
            }
        }
    }

    private void writeHeader(int node, byte[] into) {
        int first = firsts[node];
        int last = lasts[node];
        int idWidth = idWidth(node, last);
        int offsetWidth = width(contentSize(first, last));
        int ids = VariantEncoding.putHeader(into, places[node], last - first, idWidth, offsetWidth);
        int offsets = ids + (last - first) * idWidth;
        int values = offsets + (last - first + 1) * offsetWidth;
        int offset = 0;
        for (int i = first; i < last; i++) {
            if (idWidth > 0) {
                ids = put(into, ids, id(i), idWidth);
            }
            offsets = put(into, offsets, offset, offsetWidth);
            places[(int) children[i]] = values + offset;
            offset += sizes[(int) children[i]];
        }
        put(into, offsets, offset, offsetWidth);
    }

    @PerValue
    private int contentSize(int first, int last) {
        int bytes = 0;
        for (int i = first; i < last; i++) {
            bytes += sizes[(int) children[i]];
        }
        return bytes;
    }

    private int idWidth(int node, int last) {
        return sources[node] == ARRAY ? 0 : width(last == firsts[node] ? 0 : id(last - 1));
    }

    private int id(int child) {
        return (int) (children[child] >>> 32);
    }
}
