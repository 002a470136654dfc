package dev.tarn.internal.vector.expression.cast;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Casts to a {@link CheckedType}, to an array of a fixed size, or to a nested type with such parts.
 *
 * <p>The checks are text with an entry for each part of the type, outer ones first: a checked type's name, an array's size, or
 * nothing. Those of {@code ROW<a INT, b UUID[2]>} are {@code ",,2,UUID"}.
 */
public final class CheckedCasts {
    private CheckedCasts() {}

    private interface Check {
        @Nullable
        Object apply(Object value);
    }

    /** A nested value must have been cast to the type that holds it already. */
    public static Type result(Type from, String checks) {
        return from.isNested() ? from : CheckedType.valueOf(checks).holder();
    }

    public static Kernel kernel(Type from, String checks, boolean orNull, ZoneId zone) {
        Check check = check(from, List.of(checks.split(",", -1)).iterator(), orNull, zone);
        if (!from.isInteger()) {
            return Kernels.values(in -> check.apply(in.getValue(0)));
        }
        CheckedType to = CheckedType.valueOf(checks);
        return Kernels.eachRow((in, out) -> {
            if (to.holds(in.getLong(0))) {
                Numbers.append(in.getLong(0), out);
            } else {
                out.appendValue(check.apply(in.getValue(0)));
            }
        });
    }

    private static Check check(Type type, Iterator<String> checks, boolean orNull, ZoneId zone) {
        String own = checks.next();
        if (!type.isNested()) {
            if (own.isEmpty()) {
                return value -> value;
            }
            CheckedType to = CheckedType.valueOf(own);
            return value -> {
                Object converted = to.convert(value, type);
                return converted != null || orNull ? converted : fail(ValueText.format(value, type, zone), own);
            };
        }
        List<Check> parts = new ArrayList<>();
        Coercion.parts(type).forEach(part -> parts.add(check(part, checks, orNull, zone)));
        if (type instanceof Type.RowOf) {
            return value -> each((List<?>) value, parts);
        }
        if (type instanceof Type.MapOf) {
            return value -> {
                List<List<@Nullable Object>> entries = ((List<?>) value)
                        .stream().map(entry -> each((List<?>) entry, parts)).toList();
                long keys = entries.stream()
                        .map(entry -> entry.get(0))
                        .filter(key -> key != null)
                        .distinct()
                        .count();
                return keys == entries.size()
                        ? entries
                        : orNull ? null : fail(ValueText.format(value, type, zone), "a MAP, whose keys must differ");
            };
        }
        int size = own.isEmpty() ? -1 : Integer.parseInt(own);
        return value -> size < 0 || ((List<?>) value).size() == size
                ? each((List<?>) value, parts)
                : orNull ? null : fail(ValueText.format(value, type, zone), "an array of size " + size);
    }

    /** Applies a check to each item, or the only one to all. */
    private static List<@Nullable Object> each(List<?> items, List<Check> checks) {
        List<@Nullable Object> checked = new ArrayList<>(items.size());
        for (int i = 0; i < items.size(); i++) {
            Object item = items.get(i);
            checked.add(item == null ? null : checks.get(i % checks.size()).apply(item));
        }
        return checked;
    }

    private static Object fail(String value, String target) {
        throw new TarnException(
                ErrorKind.INVALID_DATA,
                "Cannot cast %s to %s. TRY_CAST gives NULL for such values.".formatted(ValueText.quote(value), target));
    }
}
