package dev.tarn.internal.sql.resolve;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.catalog.RangeSource;
import dev.tarn.internal.sql.syntax.Nodes;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.validate.UnnestFunction;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.parser.SqlParserPos;
import org.jspecify.annotations.Nullable;

/**
 * The table functions {@code range} and {@code generate_series}. Like UNNEST, they may read the tables to their left.
 *
 * <p>Constant integers make a table that counts as it is read, and so may have any size. Other arguments go to the list function of
 * the same name, whose result is unnested.
 */
final class Series {
    private static final String RANGE = "range";
    private static final List<String> NAMES = List.of(RANGE, "generate_series");
    private static final long FOLDING_BYTES = 16 << 20;

    private Series() {}

    static boolean isCalledBy(SqlNode relation) {
        return relation.getKind() == SqlKind.COLLECTION_TABLE && NAMES.contains(name(((SqlCall) relation).operand(0)));
    }

    private static String name(SqlCall call) {
        return call.getOperator().getName().toLowerCase(Locale.ROOT);
    }

    /** @param outer the query whose columns the arguments may read */
    static ResolvedQuery resolve(SqlNode relation, QueryResolver queries, @Nullable Scope outer, boolean lift) {
        SqlCall call = ((SqlCall) relation).operand(0);
        SqlParserPos position = call.getParserPosition();
        String name = name(call);
        if (call.operandCount() < 1 || call.operandCount() > 3) {
            throw SqlError.invalid(
                    position, "The number of arguments is wrong. It is used as " + name + "([start, ]stop[, step]).");
        }
        ExpressionResolver arguments = new ExpressionResolver(queries, new Scope(outer));
        List<Long> bounds = new ArrayList<>();
        for (SqlNode argument : call.getOperandList()) {
            Long bound = argument.isA(SqlKind.QUERY) ? null : integer(arguments.constant(argument), argument);
            if (bound == null) {
                SqlNode list = arguments.resolve(
                        Operators.call(name, position, call.getOperandList().toArray(new SqlNode[0])), lift);
                SqlNode element = Nodes.alias(new UnnestFunction().createCall(position, list), name);
                return new ResolvedQuery(Nodes.select(List.of(element), null, position), List.of(name));
            }
            bounds.add(bound);
        }
        return queries.relations().scan(counting(name, bounds, position), position);
    }

    private static RangeSource counting(String name, List<Long> bounds, SqlParserPos position) {
        long step = bounds.size() == 3 ? bounds.get(2) : 1;
        if (step == 0) {
            throw SqlError.invalid(position, "The step of " + name + " cannot be 0.");
        }
        boolean hasStart = bounds.size() > 1;
        return new RangeSource(
                name, hasStart ? bounds.get(0) : 0, bounds.get(hasStart ? 1 : 0), step, !name.equals(RANGE));
    }

    /** Returns the value of arithmetic that gives the same integer in every run, or else null. */
    private static @Nullable Long integer(@Nullable Expr value, SqlNode place) {
        if (value == null
                || !value.type().isInteger()
                || !Evaluators.isRepeatable(value)
                || Expressions.contains(value, Series::mayVary)) {
            return null;
        } else if (value instanceof Expr.Literal literal) {
            return (Long) literal.value();
        }
        Environment anywhere = new Environment(ZoneOffset.UTC, Instant.EPOCH);
        try (MemoryBudget budget = new MemoryBudget(FOLDING_BYTES);
                Arena arena = budget.newArena()) {
            return (Long) SqlError.at(
                            place.getParserPosition(),
                            () -> Optional.ofNullable(Evaluators.valueOf(value, anywhere, arena)))
                    .orElse(null);
        }
    }

    /** Anything but a number may depend on the clock or the time zone, and so may an application's own function. */
    private static boolean mayVary(Expr node) {
        return !node.type().isNumeric()
                || node instanceof Expr.Parameter
                || (node instanceof Expr.Call call && (call.operands().isEmpty() || call.body() != null));
    }
}
