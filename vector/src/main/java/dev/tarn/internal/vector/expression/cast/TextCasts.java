package dev.tarn.internal.vector.expression.cast;

import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.function.text.Texts;
import dev.tarn.internal.vector.function.time.TimeCursor;
import dev.tarn.internal.vector.function.time.ZoneOffsets;
import java.time.ZoneId;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The loops of {@link ScalarCasts} from text. They work on the bytes, with no object for a row. */
final class TextCasts {
    /** The bytes of "true" and "false", the first lowest. */
    static final long TRUE_WORD = 0x65_75_72_74L;

    static final long FALSE_WORD = 0x65_73_6C_61_66L;

    private TextCasts() {}

    /** Returns null for a type that has no loop. */
    static @Nullable Kernel fromText(Type to, boolean orNull, ZoneId zone, Kernels.RowWriter general) {
        TimeCursor cursor = new TimeCursor();
        if (to instanceof Type.Timestamp timestamp) {
            ZoneOffsets offsets = ZoneOffsets.of(timestamp, zone);
            return words(in -> cursor.isoTimestamp(in.data(0), in.start(0), in.length(0), timestamp, offsets), general);
        }
        if (to == Scalar.DATE) {
            return words(in -> cursor.isoDate(in.data(0), in.start(0), in.length(0)), general);
        }
        if (to == Scalar.TIME) {
            return words(in -> cursor.timeOfDay(in.data(0), in.start(0), in.length(0)), general);
        }
        if (to == Scalar.BOOLEAN) {
            return words(TextCasts::truth, general);
        }
        if (to == Scalar.VARBINARY) {
            return Kernels.eachRow((in, out) -> {
                if (Texts.isPlainBinary(in)) {
                    out.append(in.vector(0), in.id(0));
                } else {
                    general.write(in, out);
                }
            });
        }
        if (!to.isNumeric() || Numbers.scale(to) > Type.Decimal.MAX_LONG_PRECISION) {
            return null;
        }
        NumberScanner number = new NumberScanner();
        Kernels.RowWriter scanned = to.layout() == Layout.DOUBLE ? floating(number, to) : exact(number, to, general);
        return Kernels.eachRow((in, out) -> {
            if (number.scan(in.data(0), in.start(0), in.length(0))) {
                scanned.write(in, out);
            } else if (orNull && number.isNoNumber()) {
                out.appendNull();
            } else {
                general.write(in, out);
            }
        });
    }

    private static long truth(ArgumentRow in) {
        int length = in.length(0);
        long word = length < Long.BYTES ? in.data(0).bytesAt(in.start(0), length) : 0;
        if (length == 1 && (word == '0' || word == '1')) {
            return word - '0';
        }
        if (length == "true".length() && (word | 0x2020_2020L) == TRUE_WORD) {
            return 1;
        }
        return length == "false".length() && (word | 0x20_2020_2020L) == FALSE_WORD ? 0 : TimeCursor.UNSURE;
    }

    /** For a type of the LONG layout, whose reader may give {@link TimeCursor#UNSURE}. */
    private static Kernel words(ToLongFunction<ArgumentRow> reader, Kernels.RowWriter general) {
        return Kernels.eachRow((in, out) -> {
            long value = reader.applyAsLong(in);
            if (value == TimeCursor.UNSURE) {
                general.write(in, out);
            } else {
                ((LongVector) out).append(value);
            }
        });
    }

    private static Kernels.RowWriter floating(NumberScanner number, Type to) {
        return (in, out) -> ((DoubleVector) out).append(to == Scalar.FLOAT ? number.toFloat() : number.toDouble());
    }

    private static Kernels.RowWriter exact(NumberScanner number, Type to, Kernels.RowWriter general) {
        int scale = Numbers.scale(to);
        // A wide decimal holds any long.
        long max = to.layout() == Layout.LONG ? Numbers.max(to) : Long.MAX_VALUE;
        return (in, out) -> {
            long value = number.toExact(scale);
            if (value < -max || value > max) {
                general.write(in, out);
            } else {
                Numbers.append(value, out);
            }
        };
    }
}
