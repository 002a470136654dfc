package dev.tarn.internal.sql.validate;

import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlSetOperator;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/**
 * The UNION of WITH RECURSIVE, whose columns have the types of its left side.
 *
 * <p>Calcite is shown no recursion. The anchor is a WITH query of its own, which the left side selects whole. The right side reads that
 * same query, and so gets the right types. Expansion then puts the working table in its place there.
 */
public final class RecursiveUnion extends SqlSetOperator {
    public RecursiveUnion(SqlSetOperator written) {
        super(written.getName(), written.getKind(), written.getLeftPrec(), written.isAll());
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        return validator.deriveType(scope, call.operand(0));
    }
}
