package dev.tarn.internal.sql.bind;

import org.apache.calcite.config.NullCollation;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.sql.validate.SqlValidatorCatalogReader;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** Calcite's validator, for queries whose names are spelled in full and whose values have no types. */
final class Validator extends SqlValidatorImpl {
    private static final Config CONFIG = Config.DEFAULT
            .withConformance(new SqlDelegatingConformance(SqlConformanceEnum.DEFAULT) {
                @Override
                public boolean isGroupByOrdinal() {
                    return true;
                }
            })
            .withDefaultNullCollation(NullCollation.LAST)
            .withIdentifierExpansion(true)
            .withCallRewrite(false)
            .withTypeCoercionEnabled(false);

    Validator(SqlValidatorCatalogReader catalog, RelDataTypeFactory types) {
        super(SqlStdOperatorTable.instance(), catalog, types, CONFIG);
    }

    /** The mask gives every aggregation a GROUP BY. Calcite would search the whole select list once for each entry. */
    @Override
    public boolean isAggregate(SqlSelect select) {
        return select.getGroup() != null;
    }

    /** Calcite would look for a window function, and cannot tell ours. */
    @Override
    protected void validateQualifyClause(SqlSelect select) {
        SqlNode condition = select.getQualify();
        if (condition != null) {
            SqlValidatorScope scope = getSelectScope(select);
            condition.validate(this, scope);
            deriveType(scope, condition);
        }
    }
}
