package dev.tarn.internal.sql.bind;

import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSpecialOperator;

/**
 * Wraps the condition of a join whose right side reads its left. The operands after the condition are the left columns
 * that it reads, which appear inside it as {@link Subquery.Argument}s.
 */
public final class Lateral extends SqlSpecialOperator {
    Lateral() {
        super("lateral", SqlKind.OTHER);
    }
}
