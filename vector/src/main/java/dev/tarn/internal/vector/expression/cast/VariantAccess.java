package dev.tarn.internal.vector.expression.cast;

import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.json.JsonPath;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.data.variant.VariantPath;
import dev.tarn.internal.vector.data.variant.VariantReader;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a query wants of a VARIANT: the value at a path, cast to a type. A missing path is NULL. JSON's null is NULL too,
 * unless the type is VARIANT.
 *
 * @param orNull whether the cast is TRY_CAST
 */
public record VariantAccess(VariantPath path, Type type, boolean orNull) {
    /** An expression that is an access to another. */
    public record Match(Expr source, VariantAccess access) {}

    /** Returns a kernel of one VARIANT argument, for one thread. */
    public Kernel kernel(ZoneId zone) {
        VariantReader reader = new VariantReader();
        VariantCast cast = new VariantCast(reader, type, orNull, zone);
        return (arguments, rows, out) -> {
            Column variants = arguments.get(0);
            for (int row = 0; row < rows; row++) {
                cast.append(path.follow(reader, reader.read(variants.bytes(), variants.id(row))), out);
            }
        };
    }

    /** Returns whether some intact value makes the access an error. */
    public boolean mayFail() {
        return !orNull && type != Scalar.VARIANT && type != Scalar.VARCHAR;
    }

    /** Recognises subscripts and extractions by constant paths, however chained, and a cast of them. */
    public static @Nullable Match match(Expr expr) {
        if (expr.operands().isEmpty() || expr.operands().get(0).type() != Scalar.VARIANT) {
            return null;
        }
        List<VariantPath.Step> steps = expr instanceof Expr.Call call ? steps(call) : null;
        if (steps == null && !(expr instanceof Expr.Cast)) {
            return null;
        }
        Expr source = expr.operands().get(0);
        Match inner = match(source);
        List<VariantPath.Step> all = new ArrayList<>(
                inner == null ? List.of() : inner.access().path().steps());
        all.addAll(steps == null ? List.of() : steps);
        boolean orNull = expr instanceof Expr.Cast cast && cast.orNull() && cast.type() != Scalar.VARCHAR;
        return new Match(
                inner == null ? source : inner.source(), new VariantAccess(new VariantPath(all), expr.type(), orNull));
    }

    /** Recognises {@code json_exists} of a VARIANT with a constant path, and returns that path. */
    public static @Nullable VariantPath pathTested(Expr expr) {
        List<VariantPath.Step> steps = expr instanceof Expr.Call call
                        && call.function().equals("json_exists")
                        && call.operands().get(0).type() == Scalar.VARIANT
                        && constantArgument(call) instanceof Bytes text
                ? steps(text.toString())
                : null;
        return steps == null ? null : new VariantPath(steps);
    }

    private static @Nullable Object constantArgument(Expr.Call call) {
        return call.body() == null
                        && call.operands().size() == 2
                        && call.operands().get(1) instanceof Expr.Literal literal
                ? literal.value()
                : null;
    }

    private static @Nullable List<VariantPath.Step> steps(Expr.Call call) {
        Object argument = constantArgument(call);
        if (argument == null) {
            return null;
        }
        return switch (call.function()) {
            case "subscript" ->
                List.of(
                        argument instanceof Bytes key
                                ? new VariantPath.Key(key)
                                : new VariantPath.Index((Long) argument));
            case "json_extract", "json_extract_string", "get_json_string" ->
                argument instanceof Long index
                        ? List.of(new VariantPath.Index(index))
                        : steps(String.valueOf(argument));
            default -> null;
        };
    }

    private static @Nullable List<VariantPath.Step> steps(String text) {
        List<VariantPath.Step> steps = new ArrayList<>();
        try {
            for (JsonPath.Step step : JsonPath.parse(text).steps()) {
                if (step instanceof JsonPath.Member member) {
                    steps.add(new VariantPath.Key(Bytes.utf8(member.name().toString())));
                } else if (step instanceof JsonPath.Element element) {
                    steps.add(new VariantPath.Index(element.index()));
                } else {
                    return null;
                }
            }
        } catch (TarnException noPath) {
            // The function says so, should a row reach it.
            return null;
        }
        return steps;
    }
}
