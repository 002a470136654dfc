package dev.tarn.internal.sql.opaque;

import java.util.Set;

/** {@code unnest(list)} in a select list, which gives a row for each element. Without an operand it numbers them. */
public final class OpaqueUnnest extends OpaqueOperator {
    public static final Set<String> NAMES = Set.of("unnest", "explode");

    public OpaqueUnnest() {
        super("unnest");
    }
}
