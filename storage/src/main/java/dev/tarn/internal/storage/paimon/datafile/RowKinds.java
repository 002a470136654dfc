package dev.tarn.internal.storage.paimon.datafile;

import org.apache.paimon.types.RowKind;

/** Paimon's row kinds, as its files store them. */
public final class RowKinds {
    public static final long INSERT = RowKind.INSERT.toByteValue();
    public static final long UPDATE_BEFORE = RowKind.UPDATE_BEFORE.toByteValue();
    public static final long UPDATE_AFTER = RowKind.UPDATE_AFTER.toByteValue();
    public static final long DELETE = RowKind.DELETE.toByteValue();

    private RowKinds() {}

    public static boolean isRetraction(long kind) {
        return kind == UPDATE_BEFORE || kind == DELETE;
    }
}
