package dev.tarn.internal.sql.convert;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ImmutableList;
import dev.tarn.internal.sql.rel.Metadata;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.Rex;
import dev.tarn.internal.sql.rel.Types;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.validate.RecursiveUnion;
import dev.tarn.internal.sql.validate.ScalarFunction;
import dev.tarn.internal.sql.validate.ValidationErrors;
import dev.tarn.internal.sql.validate.Validator;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.prepare.CalciteCatalogReader;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.RelRoot;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlUtil;
import org.apache.calcite.sql.SqlWith;
import org.apache.calcite.sql.SqlWithItem;
import org.apache.calcite.sql.validate.SqlQualified;
import org.apache.calcite.sql.validate.SqlValidatorNamespace;
import org.apache.calcite.sql.validate.SqlValidatorScope;
import org.apache.calcite.sql2rel.SqlRexContext;
import org.apache.calcite.sql2rel.SqlToRelConverter;
import org.apache.calcite.util.ImmutableBitSet;
import org.apache.calcite.util.Util;
import org.jspecify.annotations.Nullable;

/**
 * Calcite's converter, with every simplification off.
 *
 * <p>It also takes over subqueries, each of which becomes a {@link Subquery} call that is handed the outer columns it
 * reads. Those are then ordinary operands, and stay right however Calcite rearranges the columns around them.
 */
final class Converter extends SqlToRelConverter {
    private static final Config CONFIG = config().withExpand(false)
            .withTrimUnusedFields(false)
            .withRemoveSortInSubQuery(false)
            .withAddJsonTypeOperatorEnabled(false)
            .withRelBuilderConfigTransform(Metadata.PLAIN_BUILDER);

    private static final Set<SqlKind> SUBQUERIES =
            EnumSet.of(SqlKind.SCALAR_QUERY, SqlKind.EXISTS, SqlKind.IN, SqlKind.NOT_IN, SqlKind.SOME, SqlKind.ALL);

    private final Deque<Enclosure> enclosures = new ArrayDeque<>();
    private final Set<Blackboard> aggregated = Collections.newSetFromMap(new IdentityHashMap<>());
    private int subqueries;
    private int placeholders;

    /** The query around a subquery that is being converted, and what has been taken from it so far. */
    private record Enclosure(Blackboard outer, Map<RexNode, Expr.Parameter> arguments) {}

    Converter(Validator validator, CalciteCatalogReader catalog, RelOptCluster cluster) {
        super(
                (type, text, schemaPath, viewPath) -> {
                    throw new IllegalStateException("no leaf is a view");
                },
                validator,
                catalog,
                cluster,
                call -> Converter::convertCall,
                CONFIG);
    }

    RelNode convert(SqlNode query) {
        return convertQueryRecursive(query, true, null).rel;
    }

    private static RexNode convertCall(SqlRexContext context, SqlCall call) {
        SqlValidatorScope scope = ((Blackboard) context).scope;
        Validator validator = (Validator) context.getValidator();
        if (call.getKind() == SqlKind.AS) {
            return context.convertExpression(call.operand(0));
        } else if (call.getOperator() instanceof ScalarFunction) {
            RexNode[] converted = new RexNode[call.operandCount()];
            return Rex.of(validator.template(scope, call), operand -> {
                if (converted[operand.index()] == null) {
                    converted[operand.index()] = context.convertExpression(call.operand(operand.index()));
                }
                return converted[operand.index()];
            });
        }
        List<RexNode> operands =
                call.getOperandList().stream().map(context::convertExpression).toList();
        return Rex.BUILDER.makeCall(
                call.getParserPosition(), validator.deriveType(scope, call), call.getOperator(), operands);
    }

    @Override
    protected RelNode createAggregate(
            Blackboard blackboard,
            ImmutableBitSet keys,
            ImmutableList<ImmutableBitSet> keySets,
            List<AggregateCall> calls) {
        aggregated.add(blackboard);
        return new Grouping(blackboard.root(), keys, keySets, calls);
    }

    @Override
    protected @Nullable RexNode convertExtendedExpression(SqlNode node, Blackboard blackboard) {
        if (node instanceof SqlIdentifier column) {
            return column(column, blackboard);
        }
        return node.isA(SUBQUERIES) ? subquery((SqlCall) node, blackboard) : null;
    }

    @Override
    protected void convertFrom(Blackboard blackboard, @Nullable SqlNode from, @Nullable List<String> names) {
        if (from instanceof SqlJoin join && SqlUtil.stripAs(join.getRight()).getKind() == SqlKind.LATERAL) {
            blackboard.setRoot(lateral(join), false);
        } else if (from instanceof SqlWithItem with) {
            blackboard.setRoot(
                    new WithUse(convertQueryRecursive(with.query, false, null).project(), with), true);
        } else {
            super.convertFrom(blackboard, from, names);
        }
    }

    /** Calcite's own would object that we take every value to be nullable, even that of EXISTS. */
    @Override
    public RelRoot convertWith(SqlWith with, boolean top) {
        return convertQueryRecursive(with.body, top, null);
    }

    @Override
    protected RelNode convertSetOp(SqlCall call) {
        return call.getOperator() instanceof RecursiveUnion
                ? new RecursiveQuery(
                        convertQueryRecursive(call.operand(0), false, null).project(),
                        convertQueryRecursive(call.operand(1), false, null).project(),
                        call)
                : super.convertSetOp(call);
    }

    private RelNode lateral(SqlJoin join) {
        Blackboard pair = createBlackboard(requireNonNull(validator).getJoinScope(join), null, false);
        RelNode left = side(join.getLeft(), pair);
        pair.setRoot(left, false);
        enclosures.push(new Enclosure(pair, new LinkedHashMap<>()));
        RelNode right = side(join.getRight(), pair);
        Map<RexNode, Expr.Parameter> arguments = enclosures.pop().arguments();
        List<RexNode> operands = new ArrayList<>(arguments.keySet());
        JoinRelType type = JoinRelType.valueOf(join.getJoinType().name());
        pair.setRoot(LogicalJoin.create(left, right, List.of(), rexBuilder.makeLiteral(true), Set.of(), type), false);
        RexNode condition = pair.convertExpression(requireNonNull(join.getCondition()));
        operands.add(0, condition);
        return LogicalJoin.create(
                left,
                right,
                List.of(),
                rexBuilder.makeCall(
                        requireNonNull(join.getCondition()).getParserPosition(),
                        condition.getType(),
                        new Lateral(List.copyOf(arguments.values())),
                        operands),
                Set.of(),
                type);
    }

    private RelNode side(SqlNode item, Blackboard around) {
        Blackboard side = createBlackboard(around.scope, null, false);
        convertFrom(side, item);
        return side.root();
    }

    private RexNode subquery(SqlCall call, Blackboard outer) {
        List<RexNode> operands = new ArrayList<>();
        if (call.operandCount() == 2) {
            SqlNode value = call.operand(0);
            (value.getKind() == SqlKind.ROW ? ((SqlCall) value).getOperandList() : List.of(value))
                    .forEach(member -> operands.add(outer.convertExpression(member)));
        }
        enclosures.push(new Enclosure(outer, new LinkedHashMap<>()));
        RelNode rows = convertQueryRecursive(Util.last(call.getOperandList()), false, null).rel;
        Map<RexNode, Expr.Parameter> arguments = enclosures.pop().arguments();
        operands.addAll(arguments.keySet());
        Type type = call.getKind() == SqlKind.SCALAR_QUERY
                ? Rels.fields(rows).get(0).type()
                : Type.Scalar.BOOLEAN;
        return Rex.call(new Subquery(subqueries++, rows, call, List.copyOf(arguments.values())), type, operands);
    }

    /** Converts a column of an enclosing query, and leaves the others to Calcite. */
    private @Nullable RexNode column(SqlIdentifier column, Blackboard blackboard) {
        SqlQualified qualified = blackboard.scope.fullyQualify(column);
        Enclosure enclosure = enclosures.peek();
        if (enclosure == null || !Objects.equals(owner(qualified, blackboard), owner(qualified, enclosure.outer()))) {
            if (aggregated.contains(blackboard)) {
                // A grouped column would not have come this far. The validator does not look into subqueries.
                throw ValidationErrors.ungrouped(SqlError.offset(column.getParserPosition()), column.toString());
            }
            return null;
        }
        enclosures.pop();
        RexNode value = enclosure.outer().convertExpression(qualified.identifier);
        enclosures.push(enclosure);
        return Rex.of(enclosure
                .arguments()
                .computeIfAbsent(value, read -> new Expr.Parameter(--placeholders, Types.of(read.getType()))));
    }

    /** Returns the column's table, as seen from one query. */
    private @Nullable SqlValidatorNamespace owner(SqlQualified column, Blackboard from) {
        SqlValidatorScope.ResolvedImpl resolved = new SqlValidatorScope.ResolvedImpl();
        from.scope.resolve(column.prefix(), catalogReader.nameMatcher(), false, resolved);
        return resolved.count() == 1 ? resolved.only().namespace : null;
    }
}
