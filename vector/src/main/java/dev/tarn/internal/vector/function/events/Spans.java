package dev.tarn.internal.vector.function.events;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.Coercion;
import dev.tarn.internal.vector.function.time.Ticks;
import org.jspecify.annotations.Nullable;

/** Lengths of time as users give them: seconds for timestamps, and for dates and integers the column's own unit. */
public final class Spans {
    private Spans() {}

    /** Returns whether events can be ordered by a type. */
    public static boolean isTime(Type type) {
        return type.isInteger() || type == Type.Scalar.DATE || type instanceof Type.Timestamp;
    }

    /** Returns the type in which a span is taken for a time, or null if it cannot be. An interval goes with a timestamp. */
    public static @Nullable Type parameter(Type span, Type time) {
        if (span == Type.Scalar.INTERVAL_DAY_TIME || span == Type.Scalar.INTERVAL) {
            return time instanceof Type.Timestamp ? Type.Scalar.INTERVAL_DAY_TIME : null;
        }
        return isTime(time) && Coercion.isImplicit(span, Type.Scalar.BIGINT) ? Type.Scalar.BIGINT : null;
    }

    /** Returns a span in the units that a time is held in, at most {@link Long#MAX_VALUE}. */
    public static long ticks(@Nullable Object span, Type spanType, Type time) {
        if (!(span instanceof Long amount) || amount < 0) {
            throw new TarnException(ErrorKind.INVALID_DATA, "A window or a gap cannot be NULL or negative.");
        }
        long perSecond = time instanceof Type.Timestamp timestamp ? timestamp.ticksPerSecond() : 1;
        long factor = spanType == Type.Scalar.INTERVAL_DAY_TIME ? perSecond / Ticks.MICROS_PER_SECOND : perSecond;
        return amount > Long.MAX_VALUE / factor ? Long.MAX_VALUE : amount * factor;
    }
}
