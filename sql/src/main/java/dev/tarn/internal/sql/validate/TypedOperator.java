package dev.tarn.internal.sql.validate;

import dev.tarn.internal.sql.rel.Types;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** An operator that our function library types. Calcite takes two calls for the same if their names and operands are. */
public abstract class TypedOperator extends SqlSpecialOperator {
    private static final int PRECEDENCE = 200;

    TypedOperator(String name) {
        super(name, SqlKind.OTHER, PRECEDENCE, true, null, null, null);
    }

    /** Returns a call with typed operands as an expression, or as a {@link #standIn} if it is to become a column. */
    abstract Expr apply(List<Expr> operands);

    /** Returns a new object that stands for any value of a type. */
    static Expr standIn(Type type) {
        return new Expr.ColumnRef(0, type);
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        return Types.toCalcite(((Validator) validator).typed(scope, call).type());
    }

    @Override
    public void unparse(SqlWriter writer, SqlCall call, int leftPrecedence, int rightPrecedence) {
        SqlUtil.unparseFunctionSyntax(this, writer, call, false);
    }
}
