package dev.tarn.internal.sql.validate;

import dev.tarn.internal.vector.expression.Expr;
import java.util.List;

/** Wraps a volatile entry of a select list, and each copy that its alias stands for. All have one value in a row. */
public final class VolatileItem extends TypedOperator {
    /** @param number tells the entry from all others of its statement */
    public VolatileItem(int number) {
        super("volatile item " + number);
    }

    @Override
    Expr apply(List<Expr> operands) {
        return standIn(operands.get(0).type());
    }
}
