package dev.tarn.internal.vector.table.change;

import java.util.List;

/**
 * What a statement does with one row.
 *
 * <p>UPDATE, DELETE and MERGE are all planned as a query with one row per change. Its columns are the action's
 * {@link #code}, the row as it will be, and what identifies the row as it was: its old columns if the table has a
 * primary key, or else the last column of {@code LakeTable.asTarget}. What an action has no use for is NULL.
 */
public enum RowAction {
    INSERT,
    UPDATE,
    DELETE;

    private static final List<RowAction> BY_CODE = List.of(values());

    public long code() {
        return BY_CODE.indexOf(this);
    }

    public static RowAction of(long code) {
        return BY_CODE.get((int) code);
    }
}
