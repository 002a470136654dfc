package dev.tarn.internal.sql.validate;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import java.util.List;

/** Wraps the condition of an ASOF JOIN, which Calcite takes for a plain join. */
public final class AsofJoin extends TypedOperator {
    public AsofJoin() {
        super("asof join");
    }

    @Override
    Expr apply(List<Expr> operands) {
        return standIn(Type.Scalar.BOOLEAN);
    }
}
