package dev.tarn.internal.sql.resolve;

import com.google.common.collect.Lists;
import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.syntax.ChangedStar;
import dev.tarn.internal.sql.syntax.Operators;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.typing.Calls;
import dev.tarn.internal.sql.typing.Coerce;
import dev.tarn.internal.sql.typing.Comparisons;
import dev.tarn.internal.sql.typing.Literals;
import dev.tarn.internal.sql.validate.ScalarFunction;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.cast.CheckedType;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Function;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlOperator;
import org.apache.calcite.sql.fun.SqlBetweenOperator;
import org.apache.calcite.sql.fun.SqlLikeOperator;
import org.apache.calcite.util.Util;

/** How each of the grammar's operators is typed, given its typed operands. */
final class Rules {
    private Rules() {}

    /** Returns the rule of an operator whose operands are plain expressions, or refuses the operator. */
    static Function<List<Expr>, Expr> of(SqlCall call) {
        SqlOperator operator = call.getOperator();
        if (operator instanceof Operators.Cast cast) {
            boolean uuidToBytes = cast.type().type() == Type.Scalar.VARBINARY
                    && call.operand(0) instanceof SqlCall inner
                    && inner.getOperator() instanceof Operators.Cast first
                    && first.type().checks().equals(CheckedType.UUID.name());
            return operands -> uuidToBytes ? bytesOfUuid(operands.get(0)) : cast(operands.get(0), cast);
        }
        if (operator instanceof ChangedStar) {
            throw SqlError.invalid(call.getParserPosition(), "* may stand only on its own in the select list.");
        }
        if (operator instanceof Operators.Assignment assignment) {
            return operands -> Coerce.toColumn(operands.get(0), assignment.column());
        }
        if (operator instanceof Operators.Constant constant) {
            return operands -> constant.value();
        }
        if (operator instanceof Operators.Interval interval) {
            return operands -> Literals.interval(operands.get(0), interval.unit());
        }
        if (operator instanceof Operators.Infix infix) {
            Function<List<Expr>, Expr> rule = operands -> Calls.function(infix.function(), infix.arguments(operands));
            return infix.isNegated() ? rule.andThen(Expressions::not) : rule;
        }
        if (operator instanceof SqlLikeOperator like && call.getKind() == SqlKind.LIKE) {
            Function<List<Expr>, Expr> match = function(like.isCaseSensitive() ? "like" : "ilike");
            return like.isNegated() ? match.andThen(Expressions::not) : match;
        }
        if (operator instanceof SqlLikeOperator like && call.getKind() == SqlKind.RLIKE) {
            Function<List<Expr>, Expr> match = function("regexp_matches");
            return like.isNegated() ? match.andThen(Expressions::not) : match;
        }
        if (operator instanceof SqlLikeOperator like && call.getKind() == SqlKind.SIMILAR && call.operandCount() == 2) {
            Function<List<Expr>, Expr> match = function("regexp_full_match");
            return like.isNegated() ? match.andThen(Expressions::not) : match;
        }
        return switch (call.getKind()) {
            case PLUS, MINUS, TIMES, DIVIDE, MOD -> function(operator.getName());
            case MINUS_PREFIX -> function("negate");
            case PLUS_PREFIX -> Rules::unaryPlus;
            case POSITION -> function("position");
            case ITEM -> Rules::item;
            case ROW -> function("row");
            case ARRAY_VALUE_CONSTRUCTOR -> function("array");
            case MAP_VALUE_CONSTRUCTOR -> function("map_of");
            case AND -> Rules::and;
            case OR ->
                operands -> new Expr.Or(operands.stream().map(Coerce::condition).toList());
            case NOT -> operands -> new Expr.Not(Coerce.condition(operands.get(0)));
            case BETWEEN ->
                ((SqlBetweenOperator) operator).isNegated()
                        ? operands -> new Expr.Not(between(operands))
                        : Rules::between;
            case IS_NULL -> operands -> new Expr.IsNull(operands.get(0));
            case IS_NOT_NULL -> operands -> new Expr.Not(new Expr.IsNull(operands.get(0)));
            case IS_TRUE -> truth(Comparison.NOT_DISTINCT, Expr.Literal.TRUE);
            case IS_NOT_TRUE -> truth(Comparison.DISTINCT, Expr.Literal.TRUE);
            case IS_FALSE -> truth(Comparison.NOT_DISTINCT, Expr.Literal.FALSE);
            case IS_NOT_FALSE -> truth(Comparison.DISTINCT, Expr.Literal.FALSE);
            default -> throw SqlError.unsupported(call.getParserPosition(), nameOf(call));
        };
    }

    static Function<List<Expr>, Expr> function(String name) {
        return operands -> Calls.function(name, operands);
    }

    static Expr and(List<Expr> operands) {
        return operands.isEmpty()
                ? Expr.Literal.TRUE
                : new Expr.And(operands.stream().map(Coerce::condition).toList());
    }

    /** Takes the members of a value, of its lower bound and of its upper bound. */
    private static Expr between(List<Expr> operands) {
        List<List<Expr>> rows = Lists.partition(operands, operands.size() / 3);
        return new Expr.And(List.of(
                Comparisons.compare(Comparison.GREATER_OR_EQUAL, rows.get(0), rows.get(1)),
                Comparisons.compare(Comparison.LESS_OR_EQUAL, rows.get(0), rows.get(2))));
    }

    /** Takes the members of a row, and of each row that it is to equal. */
    static Expr rowIn(List<Expr> operands, int width) {
        List<List<Expr>> rows = Lists.partition(operands, width);
        return Expressions.or(Util.skip(rows).stream()
                .map(row -> Comparisons.compare(Comparison.EQUAL, rows.get(0), row))
                .toList());
    }

    /** Takes the value of {@code CASE value WHEN …}, and then WHEN, THEN, WHEN, THEN … ELSE. */
    static Expr simpleCase(List<Expr> operands) {
        Expr value = operands.get(0);
        List<Expr> rest = new ArrayList<>(Util.skip(operands));
        if (!ScalarFunction.mayCopy(value)) {
            return Calls.switchOn(value, rest);
        }
        for (int i = 0; i < rest.size() - 1; i += 2) {
            rest.set(i, Comparisons.compare(Comparison.EQUAL, value, rest.get(i)));
        }
        return Calls.choice(rest);
    }

    static Expr field(Expr row, String name) {
        if (row.type() == Type.Scalar.VARIANT) {
            return item(List.of(row, Literals.text(name)));
        }
        if (!(row.type() instanceof Type.RowOf)) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT, "A value of type " + row.type() + " has no field '" + name + "'.");
        }
        return Calls.function("field", List.of(row, Literals.text(name)));
    }

    static String nameOf(SqlCall call) {
        return switch (call.getKind()) {
            case LITERAL_CHAIN -> "One string directly after another";
            case ARGUMENT_ASSIGNMENT -> "A named argument";

            default -> call.getOperator().getName();
        };
    }

    private static Expr cast(Expr value, Operators.Cast cast) {
        if (cast.type().isChecked()) {
            return Coerce.toChecked(value, cast.type().type(), cast.type().checks(), cast.orNull());
        }
        Expr converted = Coerce.to(
                value,
                cast.isToInterval() ? Literals.intervalType(value) : cast.type().type(),
                cast.orNull());
        OptionalInt digits = cast.type().timePrecision();
        return digits.isEmpty()
                ? converted
                : Calls.function("trunc", List.of(converted, Expressions.bigint(digits.getAsInt())));
    }

    private static Expr bytesOfUuid(Expr text) {
        return Calls.function(
                "unhex", List.of(Calls.function("replace", List.of(text, Literals.text("-"), Literals.text("")))));
    }

    private static Expr item(List<Expr> operands) {
        return Calls.function(operands.get(0).type() instanceof Type.RowOf ? "struct_extract" : "subscript", operands);
    }

    private static Expr unaryPlus(List<Expr> operands) {
        Type type = operands.get(0).type();
        if (!type.isNumeric() && type != Type.Scalar.NULL) {
            throw new TarnException(ErrorKind.INVALID_STATEMENT, "'+' does not take (" + type + ").");
        }
        return operands.get(0);
    }

    private static Function<List<Expr>, Expr> truth(Comparison comparison, Expr value) {
        return operands -> new Expr.Compare(comparison, Coerce.condition(operands.get(0)), value);
    }
}
