package dev.tarn.internal.vector.operator.join;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import java.util.function.IntUnaryOperator;

/** Numbers of at least 0, among which the next that reaches a threshold is found in logarithmic time. */
final class MaxTree {
    /*
     * Node 1 is the root, and node n holds the greater of nodes 2n and 2n + 1. Threads may remove numbers while others
     * search: numbers only fall, so a lost update leaves a node too high, which costs a search a detour and no result.
     */
    private static final int REMOVED = -1;

    private final Buffer nodes;
    private final int leaves;

    MaxTree(int size, IntUnaryOperator numberAt, Arena arena) {
        this.leaves = Integer.highestOneBit(Math.max(1, size - 1)) * 2;
        this.nodes = arena.newBuffer();
        nodes.ensure(2L * leaves * Integer.BYTES);
        for (int position = 0; position < leaves; position++) {
            nodes.setInt(leaves + position, position < size ? numberAt.applyAsInt(position) : REMOVED);
        }
        for (int node = leaves - 1; node > 0; node--) {
            update(node);
        }
    }

    private void update(int node) {
        nodes.setInt(node, Math.max(nodes.getInt(2 * node), nodes.getInt(2 * node + 1)));
    }

    /** Returns the first position in {@code [from, to)} whose number is at least {@code least}, or else {@code to}. */
    int next(int from, int to, int least) {
        int node = leaves + from;
        int height = 0;
        while ((node << height) - leaves < to) {
            if (nodes.getInt(node) < least) {
                // On to the largest subtree that starts where this one ends.
                int up = Integer.numberOfTrailingZeros(node + 1);
                node = (node + 1) >> up;
                height += up;
            } else if (height == 0) {
                return node - leaves;
            } else {
                node *= 2;
                height--;
            }
        }
        return to;
    }

    void remove(int position) {
        nodes.setInt(leaves + position, REMOVED);
        for (int node = (leaves + position) / 2; node > 0; node /= 2) {
            update(node);
        }
    }
}
