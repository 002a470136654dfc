package dev.tarn.internal.vector.function;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.cast.Coercion;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The rule by which one form of a function accepts arguments. It must accept the parameters that it asks for. */
@FunctionalInterface
public interface Typing {
    /** Returns null when this form does not apply. */
    @Nullable
    Shape apply(Arguments arguments);

    /** A signature without its name. */
    record Shape(List<Type> parameters, Type result) {}

    static Shape shape(Type result, Type... parameters) {
        return new Shape(List.of(parameters), result);
    }

    /** Takes arguments that convert to these parameters without a CAST. Text is read as a number or a time, and an integer, a time or a VARIANT is written as text. */
    static Typing returns(Type result, Type... parameters) {
        Shape shape = shape(result, parameters);
        return arguments -> arguments.count() == parameters.length
                        && IntStream.range(0, parameters.length)
                                .allMatch(i -> accepts(parameters[i], arguments.type(i)))
                ? shape
                : null;
    }

    /** Takes so many arguments, and leaves the rest to {@code rule}. */
    static Typing taking(int count, Typing rule) {
        return arguments -> arguments.count() == count ? rule.apply(arguments) : null;
    }

    /** Takes {@code least} or more arguments, all in their common type, which is the result's too. */
    static Typing alike(int least) {
        return arguments -> arguments.count() < least
                ? null
                : Coercion.common(arguments.types())
                        .map(type -> new Shape(Collections.nCopies(arguments.count(), type), type))
                        .orElse(null);
    }

    static boolean accepts(Type parameter, Type argument) {
        boolean writtenAsText = argument.isInteger()
                || argument == Scalar.VARIANT
                || argument == Scalar.DATE
                || argument instanceof Type.Timestamp;
        return Coercion.isImplicit(argument, parameter)
                || (parameter == Scalar.VARCHAR && writtenAsText)
                || (argument == Scalar.VARCHAR && Coercion.isCastable(argument, parameter));
    }
}
