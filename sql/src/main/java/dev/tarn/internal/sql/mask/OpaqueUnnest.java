package dev.tarn.internal.sql.mask;

/** {@code unnest(list)} in a select list, which gives a row for each element. Without an operand it numbers them. */
public final class OpaqueUnnest extends OpaqueOperator {
    OpaqueUnnest() {
        super("unnest");
    }
}
