package dev.tarn.internal.sql.validate;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.rel.Types;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.calcite.config.CalciteConnectionConfig;
import org.apache.calcite.config.NullCollation;
import org.apache.calcite.jdbc.CalciteSchema;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlConformanceEnum;
import org.apache.calcite.sql.validate.SqlDelegatingConformance;
import org.apache.calcite.sql.validate.SqlValidatorCatalogReader;
import org.apache.calcite.sql.validate.SqlValidatorImpl;
import org.apache.calcite.sql.validate.SqlValidatorScope;

/** Calcite's validator, for queries whose names are spelled in full. It checks grouping, and types each expression once. */
public final class Validator extends SqlValidatorImpl {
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

    private static final Set<SqlKind> QUANTIFIED = EnumSet.of(SqlKind.IN, SqlKind.NOT_IN, SqlKind.SOME, SqlKind.ALL);

    /** Columns, aggregates and subqueries appear in these as stand-ins. */
    private final IdentityHashMap<SqlNode, Expr> typed = new IdentityHashMap<>();

    public Validator(SqlValidatorCatalogReader catalog) {
        super(SqlStdOperatorTable.instance(), catalog, Types.FACTORY, CONFIG);
    }

    /** Returns a catalog of just the leaves of a statement. */
    public static CalciteCatalogReader catalogOf(Map<String, LeafTable> leaves) {
        CalciteSchema schema = CalciteSchema.createRootSchema(false, false);
        leaves.forEach(schema::add);
        return new CalciteCatalogReader(schema, List.of(), Types.FACTORY, CalciteConnectionConfig.DEFAULT);
    }

    /** Validates a query, and words its faults. */
    public SqlNode check(SqlNode query) {
        try {
            return validate(query);
        } catch (CalciteContextException e) {
            throw ValidationErrors.reword(e);
        }
    }

    /**
     * Returns what a call of a {@link ScalarFunction} computes, with every conversion explicit. Its columns are the call's
     * operands, but for the constants, which it holds itself.
     */
    public Expr template(SqlValidatorScope scope, SqlCall call) {
        List<Expr> varying = operands(scope, call).stream()
                .map(operand -> Expressions.readsColumn(operand) ? operand : TypedOperator.standIn(operand.type()))
                .toList();
        return ScalarFunction.abstracted(typed(scope, call), varying, place -> {});
    }

    Expr typed(SqlValidatorScope scope, SqlNode node) {
        Expr known = typed.get(node);
        if (known == null) {
            if (node instanceof SqlCall call && call.getOperator() instanceof TypedOperator operator) {
                List<Expr> operands = operands(scope, call);
                known = SqlError.at(call.getParserPosition(), () -> operator.apply(operands));
            } else {
                known = TypedOperator.standIn(Types.of(deriveType(scope, node)));
            }
            typed.put(node, known);
        }
        return known;
    }

    List<Expr> operands(SqlValidatorScope scope, SqlCall call) {
        List<Expr> operands = new ArrayList<>(call.operandCount());
        for (SqlNode operand : call.getOperandList()) {
            operands.add(typed(scope, operand));
        }
        return operands;
    }

    /** What can be compared with the rows of a subquery is not for Calcite to say. */
    @Override
    public RelDataType deriveType(SqlValidatorScope scope, SqlNode node) {
        if (!node.isA(QUANTIFIED)) {
            return super.deriveType(scope, node);
        }
        SqlCall call = (SqlCall) node;
        SqlNode values = call.operand(0);
        List<SqlNode> members = values.getKind() == SqlKind.ROW ? ((SqlCall) values).getOperandList() : List.of(values);
        members.forEach(member -> deriveType(scope, member));
        if (deriveType(scope, call.operand(1)).getFieldCount() != members.size()) {
            throw SqlError.invalid(
                    call.getParserPosition(),
                    "The subquery must return as many columns as there are values to compare.");
        }
        setValidatedNodeType(call, Types.toCalcite(Type.Scalar.BOOLEAN));
        return getValidatedNodeType(call);
    }

    /** Every NULL and parameter has its type already. */
    @Override
    protected void inferUnknownTypes(RelDataType wanted, SqlValidatorScope scope, SqlNode node) {}

    /** Only a position is left to resolve. Calcite would copy any other key, and so lose track of a WITH inside it. */
    @Override
    public SqlNode expandOrderExpr(SqlSelect select, SqlNode key) {
        return key instanceof SqlLiteral ? super.expandOrderExpr(select, key) : key;
    }

    /** Every aggregation has been given a GROUP BY. Calcite would search the whole select list once for each entry. */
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
