package dev.tarn.internal.sql.bind;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.sql.mask.Opaque;
import dev.tarn.internal.sql.syntax.SqlError;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.sql.SqlBasicCall;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SelectScope;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.sql.validate.SqlValidatorCatalogReader;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.jspecify.annotations.Nullable;

/** Calcite's validator, with our dialect's rules for names. */
final class Validator extends SqlValidatorImpl {
    private static final Config CONFIG = Config.DEFAULT
            .withConformance(new SqlDelegatingConformance(SqlConformanceEnum.DEFAULT) {
                @Override
                public boolean isGroupByAlias() {
                    return true;
                }

                @Override
                public boolean isGroupByOrdinal() {
                    return true;
                }

                @Override
                public boolean isHavingAlias() {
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

    /** A bare word such as {@code user} is always a column. */
    @Override
    public @Nullable SqlCall makeNullaryCall(SqlIdentifier identifier) {
        return null;
    }

    /** Within an expression of ORDER BY, a column hides an alias of the same name. Calcite has it the other way. */
    @Override
    protected void validateOrderList(SqlSelect select) {
        SqlNodeList keys = select.getOrderList();
        if (keys != null) {
            select.setOrderBy(SqlNodeList.of(
                    keys.getParserPosition(),
                    keys.stream().map(key -> preferColumns(key, select, false)).toList()));
        }
        super.validateOrderList(select);
    }

    private SqlNode preferColumns(SqlNode node, SqlSelect select, boolean columnsVisible) {
        if (node instanceof SqlIdentifier name && name.isSimple() && columnsVisible) {
            SelectScope scope = requireNonNull(getRawSelectScope(select));
            boolean isColumn = scope.getChildren().stream()
                            .filter(table -> table.fieldExists(name.getSimple()))
                            .count()
                    == 1;
            return isColumn ? scope.fullyQualify(name).identifier : name;
        }
        if (node instanceof SqlBasicCall call && !call.isA(SqlKind.QUERY)) {
            boolean visible = columnsVisible
                    || call.getOperator().isAggregator()
                    || call.getKind() == SqlKind.FILTER
                    || (call.getOperator() instanceof Opaque && !isAggregate(select));
            for (int i = 0; i < call.operandCount(); i++) {
                call.setOperand(i, preferColumns(call.operand(i), select, visible));
            }
        }
        return node;
    }

    /** Names the result's columns. One without an alias is spelled as its table spells it, and names may repeat. */
    List<String> resultNames(SqlNode query) {
        if (query instanceof SqlWith with) {
            return resultNames(with.body);
        }
        if (!(query instanceof SqlSelect select)) {
            return resultNames(((SqlCall) query).operand(0));
        }
        List<String> names = new ArrayList<>();
        for (SqlNode item : select.getSelectList()) {
            boolean madeUp = item.getKind() == SqlKind.AS
                    && SqlError.offset(((SqlCall) item).operand(1).getParserPosition()) < 0;
            SqlNode named = madeUp && SqlUtil.stripAs(item) instanceof SqlIdentifier column ? column : item;
            names.add(SqlValidatorUtil.alias(named, names.size()));
        }
        return names;
    }
}
