package dev.tarn.internal.sql.validate;

import dev.tarn.internal.sql.rel.Types;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.typing.Calls;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.aggregate.Aggregates;
import java.util.List;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperatorBinding;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.sql.validate.SqlValidator;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.util.Optionality;
import org.apache.calcite.util.Util;

/** An aggregate function of our library. Its sort keys follow its arguments, and then its FILTER. */
public final class AggregateFunction extends SqlAggFunction {
    public static final String GROUPING = "grouping";

    private final String function;
    private final List<Direction> order;
    private final boolean filtered;
    private final SqlParserPos position;

    public AggregateFunction(String function, List<Direction> order, boolean filtered, SqlParserPos position) {
        super(
                function + order + (filtered ? " filtered" : ""),
                null,
                SqlKind.OTHER_FUNCTION,
                null,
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

    /** Finds the signature that fits the operands of a call, which are more than its arguments. */
    public Signature resolve(List<Type> operands) {
        List<Type> arguments = Util.skipLast(operands, order.size() + (filtered ? 1 : 0));
        return SqlError.at(position, () -> Aggregates.resolve(function, arguments));
    }

    private RelDataType typeOf(List<Type> operands) {
        return Types.toCalcite(
                function.equals(GROUPING)
                        ? Type.Scalar.BIGINT
                        : resolve(operands).result());
    }

    @Override
    public RelDataType deriveType(SqlValidator validator, SqlValidatorScope scope, SqlCall call) {
        return typeOf(Calls.types(((Validator) validator).operands(scope, call)));
    }

    @Override
    public RelDataType inferReturnType(SqlOperatorBinding binding) {
        return typeOf(binding.collectOperandTypes().stream().map(Types::of).toList());
    }
}
