package dev.tarn.internal.sql.typing;

import dev.tarn.internal.vector.data.json.JsonPath;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.function.scalar.Functions;
import java.util.List;
import java.util.Set;

/** Words {@code f(variant, path)} as {@code f(variant -> path, '$')}, so that a scan can read the path alone. */
final class VariantPaths {
    /** These give NULL where the path leads nowhere. */
    private static final Set<String> READERS = Set.of(
            "get_json_bool",
            "get_json_double",
            "get_json_int",
            "json_array_length",
            "json_keys",
            "json_length",
            "json_type");

    private VariantPaths() {}

    /** Returns the arguments to call a function with. */
    static List<Expr> narrow(String function, List<Expr> arguments) {
        boolean narrows = arguments.size() == 2
                && arguments.get(0).type() == Scalar.VARIANT
                && arguments.get(1) instanceof Expr.Literal literal
                && literal.value() instanceof Bytes path
                && READERS.contains(Functions.library().get(function).names().get(0))
                && !JsonPath.hasWildcard(path.toString());
        return narrows ? List.of(Calls.function("json_extract", arguments), Literals.text("$")) : arguments;
    }
}
