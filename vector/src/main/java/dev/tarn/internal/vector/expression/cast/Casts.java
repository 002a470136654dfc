package dev.tarn.internal.vector.expression.cast;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.expression.kernel.WideDecimals;
import java.time.ZoneId;

/** The kernels of CAST and TRY_CAST: {@link Conversions}, with loops of their own for the pairs that scans meet most. */
public final class Casts {
    private Casts() {}

    /** Returns whether a cast leaves every physical value as it is. */
    public static boolean changesNothing(Type from, Type to) {
        return Coercion.isLossless(from, to)
                && from.layout() == to.layout()
                && Numbers.scale(from) == Numbers.scale(to);
    }

    /** Returns whether a cast succeeds for every value. */
    public static boolean neverFails(Type from, Type to) {
        return Coercion.isLossless(from, to)
                || to == Scalar.VARCHAR
                || (from.isNumeric() && (to == Scalar.DOUBLE || to == Scalar.BOOLEAN))
                || (from instanceof Type.Timestamp && (to == Scalar.DATE || to == Scalar.TIME));
    }

    public static Kernel kernel(Type from, Type to, boolean orNull, ZoneId zone) {
        if (!Coercion.isCastable(from, to)) {
            throw new TarnException(ErrorKind.INVALID_STATEMENT, "Cannot cast " + from + " to " + to);
        }
        if (from.isNested() && to.isNested() && NestedCasts.applies(from, to, orNull)) {
            return NestedCasts.kernel(from, to, orNull, zone);
        }
        Kernel general = Kernels.values(in -> orNull
                ? Conversions.tryConvert(in.getValue(0), from, to, zone)
                : Conversions.convert(in.getValue(0), from, to, zone));
        if (from.layout() == Layout.INT128 && to == Scalar.DOUBLE) {
            return WideDecimals.toDouble(Numbers.scale(from));
        }
        if (Numbers.isExact(from)
                && Numbers.isExact(to)
                && (from.layout() == Layout.INT128 || to.layout() == Layout.INT128)) {
            general = WideDecimals.rescale(from, to, general);
        }
        return ScalarCasts.kernel(from, to, orNull, zone, general);
    }
}
