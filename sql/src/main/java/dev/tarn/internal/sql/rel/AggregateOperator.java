package dev.tarn.internal.sql.rel;

import dev.tarn.internal.vector.plan.AggregateCall;
import java.util.List;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.apache.calcite.util.Optionality;
import org.jspecify.annotations.Nullable;

/**
 * An aggregate with its signature, DISTINCT, ORDER BY and FILTER. To Calcite, all the columns that those read are arguments: it
 * wants a FILTER that is never NULL.
 */
final class AggregateOperator extends SqlAggFunction {
    /** Numbers its columns as the arguments of Calcite's call. */
    private final AggregateCall template;

    private AggregateOperator(AggregateCall template) {
        super(
                template.function(),
                null,
                SqlKind.OTHER_FUNCTION,
                binding -> Types.toCalcite(template.type()),
                null,
                null,
                SqlFunctionCategory.SYSTEM,
                false,
                false,
                Optionality.FORBIDDEN);
        this.template = template;
    }

    static org.apache.calcite.rel.core.AggregateCall toCalcite(AggregateCall call) {
        List<Integer> columns = call.columns().distinct().boxed().toList();
        return org.apache.calcite.rel.core.AggregateCall.create(
                SqlParserPos.ZERO,
                new AggregateOperator(call.remap(columns::indexOf)),
                false,
                false,
                false,
                List.of(),
                columns,
                -1,
                null,
                RelCollations.EMPTY,
                Types.toCalcite(call.type()),
                null);
    }

    static AggregateCall of(org.apache.calcite.rel.core.AggregateCall call) {
        return ((AggregateOperator) call.getAggregation()).template.remap(call.getArgList()::get);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof AggregateOperator that && template.equals(that.template);
    }

    @Override
    public int hashCode() {
        return template.hashCode();
    }
}
