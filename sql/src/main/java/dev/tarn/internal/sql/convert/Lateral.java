package dev.tarn.internal.sql.convert;

import dev.tarn.internal.vector.expression.Expr;
import java.util.List;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSpecialOperator;

/**
 * Wraps the condition of a join whose right side reads its left. The operands after the condition are the left columns
 * that it reads, by placeholders as a {@link Subquery} does.
 */
public final class Lateral extends SqlSpecialOperator {
    private final List<Expr> placeholders;

    Lateral(List<Expr> placeholders) {
        super("lateral", SqlKind.OTHER);
        this.placeholders = placeholders;
    }

    public List<Expr> placeholders() {
        return placeholders;
    }
}
