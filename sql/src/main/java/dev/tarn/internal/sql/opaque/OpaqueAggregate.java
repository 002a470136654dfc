package dev.tarn.internal.sql.opaque;

import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Optionality;

/** An aggregate function, which gets its signature when the plan is lowered. Its sort keys follow its arguments, and then its FILTER. */
public final class OpaqueAggregate extends SqlAggFunction {
    public static final String GROUPING = "grouping";

    private final String function;
    private final List<Direction> order;
    private final boolean filtered;
    private final SqlParserPos position;

    public OpaqueAggregate(String function, List<Direction> order, boolean filtered, SqlParserPos position) {
        super(
                function + order + (filtered ? " filtered" : ""),
                null,
                SqlKind.OTHER_FUNCTION,
                binding -> OpaqueOperator.any(binding.getTypeFactory()),
                null,
                null,
                SqlFunctionCategory.SYSTEM,
                false,
                false,
                Optionality.FORBIDDEN);
        this.function = function;
        this.order = order;
        this.filtered = filtered;
        this.position = position;
    }

    public String function() {
        return function;
    }

    public List<Direction> order() {
        return order;
    }

    public boolean isFiltered() {
        return filtered;
    }

    public SqlParserPos position() {
        return position;
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        call.getOperandList().forEach(operand -> validator.deriveType(scope, operand));
        return OpaqueOperator.any(validator.getTypeFactory());
    }
}
