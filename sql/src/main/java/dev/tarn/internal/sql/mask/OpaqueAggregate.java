package dev.tarn.internal.sql.mask;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Optionality;

/** An aggregate function, which gets its signature when the plan is lowered. */
public final class OpaqueAggregate extends SqlAggFunction {
    private final SqlParserPos position;

    OpaqueAggregate(String name, SqlParserPos position) {
        super(
                name,
                null,
                SqlKind.OTHER_FUNCTION,
                binding -> Opaque.any(binding.getTypeFactory()),
                null,
                null,
                SqlFunctionCategory.SYSTEM,
                false,
                false,
                Optionality.FORBIDDEN);
        this.position = position;
    }

    public SqlParserPos position() {
        return position;
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        call.getOperandList().forEach(operand -> validator.deriveType(scope, operand));
        return Opaque.any(validator.getTypeFactory());
    }
}
