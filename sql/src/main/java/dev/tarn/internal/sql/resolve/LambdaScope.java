package dev.tarn.internal.sql.resolve;

import dev.tarn.error.ErrorKind;
import dev.tarn.internal.sql.syntax.SqlError;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlLambda;
import org.apache.calcite.sql.SqlNode;
import org.jspecify.annotations.Nullable;

/** The lambdas around the expression that is being resolved. Their parameters hide columns and aliases, and the inner the outer. */
final class LambdaScope {
    /** A reduction may type its body twice, and so the innermost 2 to the power of this. */
    private static final int DEEPEST = 16;

    private final List<SqlNode> groupKeys = new ArrayList<>();
    private List<String> parameters = List.of();
    private int depth;
    private boolean metAny;

    static List<String> parametersOf(SqlLambda lambda) {
        return lambda.getParameters().stream()
                .map(name -> ((SqlIdentifier) name).getSimple())
                .toList();
    }

    /** Notes a resolved key of GROUP BY, which a body may use although the columns in it are not grouped. */
    void addGroupKey(SqlNode key) {
        groupKeys.add(key);
    }

    boolean hasMetAny() {
        return metAny;
    }

    boolean hasParameters() {
        return !parameters.isEmpty();
    }

    /** Returns the parameter that a name begins with, if any. */
    @Nullable
    SqlNode parameter(SqlIdentifier name) {
        for (int i = parameters.size() - 1; i >= 0; i--) {
            if (parameters.get(i).equalsIgnoreCase(name.names.get(0))) {
                return LambdaBody.parameter(i, name.getParserPosition());
            }
        }
        return null;
    }

    /** @param body resolves the lambda's body */
    LambdaBody inside(SqlLambda lambda, Supplier<SqlNode> body) {
        List<String> own = parametersOf(lambda);
        if (own.stream().map(name -> name.toLowerCase(Locale.ROOT)).distinct().count() < own.size()) {
            throw SqlError.invalid(lambda.getParserPosition(), "The parameters of a lambda must have different names.");
        }
        if (++depth > DEEPEST) {
            throw new SqlError(
                    ErrorKind.LIMIT_EXCEEDED,
                    lambda.getParserPosition(),
                    "Lambdas are nested more than " + DEEPEST + " levels deep.");
        }
        SqlNode resolved =
                seeing(Stream.concat(parameters.stream(), own.stream()).toList(), body);
        depth--;
        metAny = true;
        return new LambdaBody(resolved, parameters.size(), groupKeys);
    }

    /** Runs a step on what was written outside of any lambda, as the value of an alias was. */
    <T> T outside(Supplier<T> step) {
        return seeing(List.of(), step);
    }

    private <T> T seeing(List<String> visible, Supplier<T> step) {
        List<String> before = parameters;
        parameters = visible;
        T result = step.get();
        parameters = before;
        return result;
    }
}
