package dev.tarn.internal.sql.typing;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.aggregate.Aggregates;
import dev.tarn.internal.vector.function.aggregate.ListAggregate;
import dev.tarn.internal.vector.function.scalar.Functions;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.util.Util;

/** Types {@code list_aggregate(array, 'median')}, and {@code list_median(array)}, which is short for it. */
final class ListAggregates {
    static final String FUNCTION = "array_aggregate";

    private static final String PREFIX = "list_";

    private ListAggregates() {}

    static boolean isShorthand(String name) {
        return name.startsWith(PREFIX)
                && !Functions.names().contains(name)
                && Aggregates.names().contains(name.substring(PREFIX.length()));
    }

    /** Returns whether a function takes the name of an aggregate as its second argument. */
    static boolean takesName(String name) {
        return Functions.library().get(FUNCTION).names().contains(name);
    }

    static Expr call(String name, List<Expr> arguments) {
        if (isShorthand(name)) {
            return over(name.substring(PREFIX.length()), arguments);
        }
        if (arguments.size() < 2
                || !(arguments.get(1) instanceof Expr.Literal literal)
                || !(literal.value() instanceof Bytes aggregate)) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "'" + name + "' takes an array, and the name of an aggregate in quotes.");
        }
        return over(aggregate.toString(), Expressions.concat(arguments.subList(0, 1), Util.skip(arguments, 2)));
    }

    private static Expr over(String aggregate, List<Expr> arguments) {
        if (!arguments.isEmpty() && arguments.get(0).type() == Type.Scalar.NULL) {
            return Expressions.nullOf(Type.Scalar.NULL);
        }
        if (arguments.isEmpty() || !(arguments.get(0).type() instanceof Type.ArrayOf array)) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "'" + aggregate + "' of the elements needs an array as the first argument.");
        }
        List<Type> types = new ArrayList<>(Calls.types(arguments));
        types.set(0, array.element());
        Signature signature = Aggregates.resolve(aggregate, types);
        Comparables.checkElements(signature);
        List<Type> wanted = new ArrayList<>(signature.parameters());
        wanted.set(0, new Type.ArrayOf(wanted.get(0)));
        List<Expr> operands =
                new ArrayList<>(Calls.convert(arguments, new Signature(FUNCTION, wanted, signature.result())));
        operands.add(1, Literals.text(signature.name()));
        return new Expr.Call(FUNCTION, operands, signature.result(), new ListAggregate(signature));
    }
}
