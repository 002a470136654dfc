package dev.tarn.internal.sql.resolve;

import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.typing.Calls;
import dev.tarn.internal.sql.typing.LambdaCalls;
import dev.tarn.internal.sql.typing.Literals;
import dev.tarn.internal.sql.typing.TextLists;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.UserFunction;
import dev.tarn.internal.vector.function.scalar.Functions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlLambda;
import org.apache.calcite.sql.SqlLiteral;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlNodeList;
import org.apache.calcite.util.Util;

/** Resolves the calls of scalar functions, among them those that take a lambda or name their arguments. */
final class FunctionCalls {
    private final ExpressionResolver expressions;
    private final QueryResolver queries;
    private final LambdaScope lambdas;
    private final Ledger ledger;

    FunctionCalls(ExpressionResolver expressions, QueryResolver queries, LambdaScope lambdas) {
        this.expressions = expressions;
        this.queries = queries;
        this.lambdas = lambdas;
        this.ledger = queries.ledger();
    }

    Resolved scalarFunction(String name, SqlCall call, boolean lift) {
        if (call.operandCount() > 1 && call.operand(1) instanceof SqlLambda lambda && LambdaCalls.isTakenBy(name)) {
            List<SqlNode> others = new ArrayList<>(call.getOperandList());
            others.remove(1);
            return withLambda(name, call, others, lambda, lift);
        }
        if (name.equals("try") && call.operandCount() == 1) {
            // As the body of a lambda, no part of the value can be moved to where its errors would not be caught.
            return withLambda(
                    name,
                    call,
                    List.of(),
                    new SqlLambda(call.getParserPosition(), SqlNodeList.EMPTY, call.operand(0)),
                    lift);
        }
        if (name.equals("struct_pack")) {
            return namedRow(
                    call,
                    call.getOperandList().stream()
                            .flatMap(FunctionCalls::nameAndValue)
                            .toList(),
                    lift);
        }
        Optional<UserFunction> own = userFunction(name);
        Optional<Definition<KernelFactory>> definition = own.map(UserFunction::definition)
                .or(() -> Optional.of(name).filter(Functions.names()::contains).map(Functions.library()::get));
        if (definition
                .filter(function -> function.has(Definition.Trait.VOLATILE))
                .isPresent()) {
            ledger.countVolatileCall();
        }
        return expressions.typed(
                "call " + name,
                call,
                own.isPresent() ? expressions.visitAll(call.getOperandList(), lift) : arguments(name, call, lift),
                operands -> own.map(function -> Calls.user(function, operands))
                        .orElseGet(() -> Calls.function(name, queries.slots().builtInWhereRead(name, operands))));
    }

    /** @param written the arguments other than the lambda */
    private Resolved withLambda(String name, SqlCall call, List<SqlNode> written, SqlLambda lambda, boolean lift) {
        List<Resolved> operands = expressions.visitAll(written, lift);
        List<String> parameters = LambdaScope.parametersOf(lambda);
        LambdaBody body =
                lambdas.inside(lambda, () -> expressions.toNode(expressions.visit(lambda.getExpression(), lift)));
        body.captured().forEach(value -> operands.add(new Resolved.Node(value)));
        return expressions.typed(
                "call " + name + " " + ledger.identity(List.of(written.size(), parameters.size(), body.shape())),
                call,
                operands,
                values -> LambdaCalls.call(
                        name, parameters, values.subList(0, written.size()), Util.skip(values, written.size()), body));
    }

    /** A column that is given no name brings its own. */
    private static Stream<SqlNode> nameAndValue(SqlNode argument) {
        if (argument instanceof SqlCall named && named.getKind() == SqlKind.ARGUMENT_ASSIGNMENT) {
            return Stream.of(named.operand(1), named.operand(0));
        } else if (argument instanceof SqlIdentifier) {
            return Stream.of(argument, argument);
        }
        throw SqlError.invalid(
                argument.getParserPosition(), "A member of a row needs a name for this value, as in name := value.");
    }

    /** Takes names, in quotes or bare, and values in turn. */
    Resolved namedRow(SqlCall call, List<SqlNode> members, boolean lift) {
        if (members.isEmpty()) {
            throw SqlError.unsupported(call.getParserPosition(), "A row without members");
        }
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<Resolved> operands = new ArrayList<>();
        for (int i = 0; i < members.size(); i += 2) {
            SqlNode key = members.get(i);
            String name = key instanceof SqlIdentifier bare
                    ? Util.last(bare.names)
                    : ((SqlLiteral) key).getValueAs(String.class);
            if (!names.add(name)) {
                throw SqlError.invalid(key.getParserPosition(), "The row has two members called '" + name + "'.");
            }
            operands.add(new Resolved.Constant(Literals.text(name), key.getParserPosition()));
            operands.add(expressions.visit(members.get(i + 1), lift));
        }
        return expressions.typed("call named_struct", call, operands, Rules.function("named_struct"));
    }

    Optional<UserFunction> userFunction(String name) {
        return queries.relations().function(name);
    }

    /** Resolves the arguments of a function of the library. Those that decide the names in its result become one value. */
    private List<Resolved> arguments(String name, SqlCall call, boolean lift) {
        List<SqlNode> written = call.getOperandList();
        if ((name.equals("struct_insert") || name.equals("struct_update")) && written.size() > 1) {
            List<SqlNode> members = Util.skip(written).stream()
                    .flatMap(FunctionCalls::nameAndValue)
                    .toList();
            return List.of(expressions.visit(written.get(0), lift), namedRow(call, members, lift));
        }
        List<Resolved> arguments = new ArrayList<>();
        for (SqlNode argument : written) {
            boolean listed = arguments.size() == TextLists.placeIn(name);
            Resolved value = expressions.visit(argument, lift && !listed);
            arguments.add(
                    listed && value instanceof Resolved.Constant constant
                            ? new Resolved.Constant(TextLists.asLiteral(constant.value()), constant.position())
                            : value);
        }
        return arguments;
    }
}
