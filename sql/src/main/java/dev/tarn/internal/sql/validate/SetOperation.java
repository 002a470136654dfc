package dev.tarn.internal.sql.validate;

import dev.tarn.internal.sql.rel.Types;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** UNION, INTERSECT or EXCEPT, whose columns our rules type. */
public final class SetOperation extends SqlSetOperator {
    public SetOperation(SqlSetOperator written) {
        super(written.getName(), written.getKind(), written.getLeftPrec(), written.isAll());
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        return Types.common(
                call.getOperandList().stream()
                        .map(side -> validator.deriveType(scope, side))
                        .toList(),
                getKind().name());
    }
}
