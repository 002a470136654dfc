package dev.tarn.internal.sql.validate;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import java.util.List;

/** Wraps the condition of a SEMI or ANTI JOIN, which Calcite takes for an inner join. */
public final class SemiJoin extends TypedOperator {
    private final boolean anti;

    public SemiJoin(boolean anti) {
        super(anti ? "anti join" : "semi join");
        this.anti = anti;
    }

    public boolean isAnti() {
        return anti;
    }

    @Override
    Expr apply(List<Expr> operands) {
        return standIn(Type.Scalar.BOOLEAN);
    }
}
