package dev.tarn.internal.vector.function.scalar;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.function.Arguments;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.Library;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.UserFunction;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds scalar functions. */
public final class Functions {
    private static final Library<KernelFactory> LIBRARY = Library.of(library -> {
        ArithmeticFunctions.define(library);
        MathFunctions.define(library);
        BitFunctions.define(library);
        CastFunctions.define(library);
        StringFunctions.define(library);
        GraphemeFunctions.define(library);
        FormatFunctions.define(library);
        PatternFunctions.define(library);
        SearchFunctions.define(library);
        SimilarityFunctions.define(library);
        ClockFunctions.define(library);
        CalendarFunctions.define(library);
        DurationFunctions.define(library);
        IntervalFunctions.define(library);
        TimeTextFunctions.define(library);
        ArrayFunctions.define(library);
        DistanceFunctions.define(library);
        ArrayBuildingFunctions.define(library);
        ArrayPartFunctions.define(library);
        MapFunctions.define(library);
        LambdaFunctions.define(library);
        RowFunctions.define(library);
        ErrorFunctions.define(library);
        JsonFunctions.define(library);
        VariantFunctions.define(library);
        UrlFunctions.define(library);
        PathFunctions.define(library);
        EncodingFunctions.define(library);
        BitmapFunctions.define(library);
    });

    private Functions() {}

    /** Returns every name and alias, in lower case. */
    public static Set<String> names() {
        return LIBRARY.names();
    }

    /**
     * Chooses the form of a function for arguments of these types.
     *
     * @param constants the physical value of each literal argument and null for the others. The result types of
     *     {@code field}, and of {@code round} on decimals, depend on them.
     * @throws TarnException when there is no such function, or it takes no such arguments
     */
    public static Signature resolve(String name, List<Type> argumentTypes, List<? extends @Nullable Object> constants) {
        return LIBRARY.get(name).match(new Arguments(argumentTypes, constants)).signature();
    }

    public static Definition<KernelFactory> definitionOf(Expr.Call call) {
        return call.body() instanceof UserFunction own ? own.definition() : LIBRARY.get(call.function());
    }

    public static Library<KernelFactory> library() {
        return LIBRARY;
    }
}
