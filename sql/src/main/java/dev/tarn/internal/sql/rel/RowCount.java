package dev.tarn.internal.sql.rel;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import org.apache.calcite.rex.RexDynamicParam;
import org.apache.calcite.rex.RexNode;
import org.jspecify.annotations.Nullable;

/** A LIMIT or an OFFSET. Calcite takes only a literal or a parameter there, so any constant passes for a parameter. */
public final class RowCount extends RexDynamicParam {
    private static final Expr NONE = Expressions.nullOf(Type.Scalar.BIGINT);

    private final Expr value;

    private RowCount(Expr value) {
        super(Types.toCalcite(Type.Scalar.BIGINT), 0);
        this.value = value;
    }

    static @Nullable RexNode of(Expr value) {
        return value.equals(NONE) ? null : new RowCount(value);
    }

    /** Takes a sort's {@code offset} or {@code fetch}, and returns a BIGINT that is NULL if there is none. */
    public static Expr valueOf(@Nullable RexNode count) {
        return count == null ? NONE : ((RowCount) count).value;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof RowCount that && value.equals(that.value);
    }

    @Override
    public int hashCode() {
        return value.hashCode();
    }
}
