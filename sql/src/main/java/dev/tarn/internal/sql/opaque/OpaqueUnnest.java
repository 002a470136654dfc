package dev.tarn.internal.sql.opaque;

/** {@code unnest(list)} in a select list, which gives a row for each element. Without an operand it numbers them. */
public final class OpaqueUnnest extends OpaqueOperator {
    public OpaqueUnnest() {
        super("unnest");
    }
}
