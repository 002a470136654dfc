package dev.tarn.internal.sql.validate;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import java.util.List;
import java.util.Set;

/** {@code unnest(list)} in a select list, which gives a row for each element. Without an operand it numbers them. */
public final class UnnestFunction extends TypedOperator {
    public static final Set<String> NAMES = Set.of("unnest", "explode");

    public UnnestFunction() {
        super("unnest");
    }

    /** Returns the operand as an array or a map. */
    public static Expr list(Expr operand) {
        Type type = operand.type();
        if (type == Type.Scalar.NULL) {
            return Expressions.nullOf(new Type.ArrayOf(Type.Scalar.INTEGER));
        } else if (!(type instanceof Type.ArrayOf || type instanceof Type.MapOf)) {
            throw new TarnException(ErrorKind.INVALID_STATEMENT, "unnest takes an array or a map, not " + type + ".");
        }
        return operand;
    }

    @Override
    Expr apply(List<Expr> operands) {
        return standIn(
                operands.isEmpty()
                        ? Type.Scalar.BIGINT
                        : Plans.elementOf(list(operands.get(0)).type()));
    }
}
