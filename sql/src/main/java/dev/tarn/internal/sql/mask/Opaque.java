package dev.tarn.internal.sql.mask;

import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.expr.Expr;
import java.util.List;
import java.util.function.Function;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** A scalar operator of which Calcite knows only the name. Two calls are the same if names and operands are. */
public final class Opaque extends SqlSpecialOperator {
    private static final int PRECEDENCE = 200;

    static final String AND = "and";
    static final String CONDITION = "condition";

    private final SqlParserPos position;
    private final Function<List<Expr>, Expr> rule;

    Opaque(String name, SqlParserPos position, Function<List<Expr>, Expr> rule) {
        super(name, SqlKind.OTHER, PRECEDENCE, true, binding -> typeOf(name, binding.getTypeFactory()), null, null);
        this.position = position;
        this.rule = rule;
    }

    /** Returns the type that Calcite gives to every value. */
    public static RelDataType any(RelDataTypeFactory types) {
        return types.createTypeWithNullability(types.createSqlType(SqlTypeName.ANY), true);
    }

    /** Calcite insists on BOOLEAN in WHERE and its kin. */
    private static RelDataType typeOf(String name, RelDataTypeFactory types) {
        return name.equals(CONDITION) ? types.createSqlType(SqlTypeName.BOOLEAN) : any(types);
    }

    /** Builds the typed expression. */
    public Expr apply(List<Expr> operands) {
        return SqlError.at(position, () -> rule.apply(operands));
    }

    /** Returns whether a call is true exactly when all its operands are. */
    public boolean isConjunction() {
        return getName().equals(AND) || getName().equals(CONDITION);
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        call.getOperandList().forEach(operand -> validator.deriveType(scope, operand));
        return typeOf(getName(), validator.getTypeFactory());
    }

    @Override
    public void unparse(SqlWriter writer, SqlCall call, int leftPrecedence, int rightPrecedence) {
        SqlUtil.unparseFunctionSyntax(this, writer, call, false);
    }

    /** Returns the type that Calcite gives to a call. */
    public RelDataType typeIn(RelDataTypeFactory types) {
        return typeOf(getName(), types);
    }
}
