package dev.tarn.internal.vector.function.aggregate.state;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Vector;

/** The state of one aggregate call for all groups, which are numbered from 0. For one thread at a time. */
public interface Accumulator {
    /** Makes room for groups 0 to {@code count - 1}. New ones have seen no row. */
    void ensureGroups(int count);

    /** Adds row i of {@code arguments} to group {@code groups[i]}. */
    void add(Batch arguments, int[] groups);

    /** Adds all rows to group 0, as an aggregate without GROUP BY does. */
    void addAll(Batch arguments);

    /**
     * Folds group {@code from[i]} of another accumulator of the same call into group {@code into[i]}, for i below
     * {@code count}. Several threads may read {@code other} in this way at once.
     */
    void merge(Accumulator other, int[] from, int[] into, int count);

    /** Returns whether threads may merge into different groups at once, or finish them. */
    default boolean keepsGroupsApart() {
        return false;
    }

    /** Returns whether a group's state is an object on the Java heap, where a batch of new groups may take megabytes. */
    default boolean livesOnHeap() {
        return false;
    }

    /** Returns whether it keeps every value, so that merging and finishing take time by the rows and not by the groups. */
    default boolean keepsValues() {
        return false;
    }

    /** Drops what no result depends on, which pays before groups are merged into many others. */
    default void compact() {}

    /** Appends the results of {@code count} groups, starting at {@code first}. */
    void finish(int first, int count, Vector into);
}
