package dev.tarn.internal.sql.opaque;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.SqlSpecialOperator;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWriter;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** An operator of which Calcite knows only the name. Two calls are the same if names and operands are. */
public abstract class OpaqueOperator extends SqlSpecialOperator {
    private static final int PRECEDENCE = 200;

    OpaqueOperator(String name) {
        super(name, SqlKind.OTHER, PRECEDENCE, true, null, null, null);
    }

    /** Returns the type that Calcite gives to every value. */
    public static RelDataType any(RelDataTypeFactory types) {
        return types.createTypeWithNullability(types.createSqlType(SqlTypeName.ANY), true);
    }

    /** Calcite insists on BOOLEAN in WHERE and its kin. */
    boolean isCondition() {
        return false;
    }

    /** Returns the type that Calcite gives to a call. */
    public RelDataType typeIn(RelDataTypeFactory types) {
        return isCondition() ? types.createSqlType(SqlTypeName.BOOLEAN) : any(types);
    }

    @Override
    public RelDataType inferReturnType(SqlOperatorBinding binding) {
        return typeIn(binding.getTypeFactory());
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        call.getOperandList().forEach(operand -> validator.deriveType(scope, operand));
        return typeIn(validator.getTypeFactory());
    }

    @Override
    public void unparse(SqlWriter writer, SqlCall call, int leftPrecedence, int rightPrecedence) {
        SqlUtil.unparseFunctionSyntax(this, writer, call, false);
    }
}
