package dev.tarn.internal.vector.expression.cast;

import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** Casts arrays, maps and rows by casting their elements or members, a column at a time. It gives what {@link Conversions} does. */
final class NestedCasts {
    private NestedCasts() {}

    /** Not where the keys of a map must be checked, nor where a VARIANT's own rules hold. */
    static boolean applies(Type from, Type to, boolean orNull) {
        return from.getClass() == to.getClass()
                && !mayMergeKeys(from, to)
                && !from.holds(Scalar.VARIANT)
                && !to.holds(Scalar.VARIANT);
    }

    /** Returns whether different keys of a map may fail, or become equal. */
    static boolean mayMergeKeys(Type from, Type to) {
        return from instanceof Type.MapOf source
                && to instanceof Type.MapOf target
                && !source.key().equals(target.key())
                && !Coercion.isLossless(source.key(), target.key());
    }

    static Kernel kernel(Type from, Type to, boolean orNull, ZoneId zone) {
        Kernel cast = from instanceof Type.RowOf source
                ? rows(source, (Type.RowOf) to, orNull, zone)
                : lists(part(Conversions.itemType(from, 0), Conversions.itemType(to, 0), orNull, zone));
        return (arguments, rows, out) -> {
            try {
                cast.apply(arguments, rows, out);
            } catch (TarnException e) {
                // The error should show the whole value, and the first that fails.
                for (int row = 0; row < rows && !orNull; row++) {
                    Conversions.convert(Objects.requireNonNull(arguments.get(0).getValue(row)), from, to, zone);
                }
                throw e;
            }
        };
    }

    private static Kernel lists(Kernel elementCast) {
        return (arguments, rows, out) -> {
            ListVector results = (ListVector) out;
            results.endListsLike(arguments.get(0), rows);
            ListVector.visitElements(
                    arguments.get(0),
                    rows,
                    (elements, count) -> elementCast.apply(List.of(elements), count, results.elements()));
        };
    }

    private static Kernel rows(Type.RowOf from, Type.RowOf to, boolean orNull, ZoneId zone) {
        List<Kernel> members = IntStream.range(0, to.fields().size())
                .mapToObj(i -> member(
                        from, Members.source(from, to, i), to.fields().get(i).type(), orNull, zone))
                .toList();
        return (arguments, rows, out) -> {
            StructVector results = (StructVector) out;
            for (int i = 0; i < members.size(); i++) {
                members.get(i).apply(arguments, rows, results.members().get(i));
            }
            results.extend(rows);
        };
    }

    /** Casts one member of rows, or gives NULLs for -1. */
    private static Kernel member(Type.RowOf from, int member, Type to, boolean orNull, ZoneId zone) {
        if (member < 0) {
            return Kernels.eachRow((in, out) -> out.appendNull());
        }
        Kernel cast = part(from.fields().get(member).type(), to, orNull, zone);
        return (arguments, rows, out) -> {
            Vector values = ((StructVector) arguments.get(0).values()).members().get(member);
            cast.apply(List.of(new Column(values, arguments.get(0).ids())), rows, out);
        };
    }

    /** Casts values of which some may be NULL. A cast sees none, so it gets the runs between them. */
    private static Kernel part(Type from, Type to, boolean orNull, ZoneId zone) {
        if (from.equals(to) || (from != Scalar.NULL && Casts.changesNothing(from, to))) {
            return Kernels.identity();
        }
        Kernel cast = Casts.kernel(from, to, orNull, zone);
        return (arguments, rows, out) -> {
            Column values = arguments.get(0);
            if (!values.values().mayHaveNulls()) {
                cast.apply(arguments, rows, out);
                return;
            }
            int start = 0;
            for (int end = 0; end <= rows; end++) {
                if (end < rows && !values.isNull(end)) {
                    continue;
                }
                if (end > start) {
                    cast.apply(
                            List.of(new Column(values.values(), Arrays.copyOfRange(values.ids(), start, end))),
                            end - start,
                            out);
                }
                if (end < rows) {
                    out.appendNull();
                }
                start = end + 1;
            }
        };
    }
}
