package dev.tarn.internal.vector.function;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.batch.Column;
import dev.tarn.internal.vector.expr.Expr;
import dev.tarn.internal.vector.type.Type;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A scalar function that an application has defined. It is not called on NULLs. */
public final class UserFunction implements Expr.Call.Body {
    private final Definition<KernelFactory> definition;

    /** @param body from physical values to a physical value, in a session's zone */
    public UserFunction(
            String name, List<Type> parameters, Type result, BiFunction<List<Object>, ZoneId, @Nullable Object> body) {
        String usage = parameters.stream().map(Type::toString).collect(Collectors.joining(", ", name + "(", ")"));
        this.definition = new Definition<KernelFactory>("", name, usage, "")
                .form(Typing.returns(result, parameters.toArray(Type[]::new)), site -> (arguments, rows, out) -> {
                    for (int row = 0; row < rows; row++) {
                        List<Object> values = new ArrayList<>(arguments.size());
                        for (Column argument : arguments) {
                            values.add(requireNonNull(argument.getValue(row)));
                        }
                        out.appendValue(body.apply(values, site.zone()));
                    }
                });
    }

    public Definition<KernelFactory> definition() {
        return definition;
    }
}
