package dev.tarn.internal.vector.expression.cast;

import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.json.JsonDocument;
import dev.tarn.internal.vector.data.json.JsonKind;
import dev.tarn.internal.vector.data.json.JsonReader;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import java.time.ZoneId;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Converts values of a document to one type, as CAST does their text. Besides, a boolean is the number 1 or 0, and any number but 0 is
 * true. For one thread.
 */
public final class JsonScalars {
    private static final Pattern FRACTIONAL = Pattern.compile("-?\\d++(?=[.eE])(\\.\\d++)?([eE][-+]?\\d++)?");
    private static final int EXACT_IN_LONG = 18;
    private static final long EXACT_IN_DOUBLE = 1_000_000_000_000_000L;

    private final Type type;
    private final ZoneId zone;
    private final boolean cutsFractions;
    private final long min;
    private final long max;

    /** The number that {@link #readPlain} last read. */
    private long magnitude;

    private int scale;
    private boolean negative;

    /** @param cutsFractions whether a BIGINT takes the whole part of a number, in place of the nearest integer */
    JsonScalars(Type type, ZoneId zone, boolean cutsFractions) {
        this.type = type;
        this.zone = zone;
        this.cutsFractions = cutsFractions;
        this.min = type.isInteger() ? Numbers.min(type) : 0;
        this.max = type.isInteger() ? Numbers.max(type) : -1;
    }

    /** Returns the reader of the {@code get_json} functions, which gives NULL for what does not convert. */
    public static JsonReader forgiving(Type type, ZoneId zone) {
        JsonScalars scalars = new JsonScalars(type, zone, type == Scalar.BIGINT);
        return (json, value, out) -> {
            JsonKind kind = json.kind(value);
            if (kind == JsonKind.NULL || kind.isContainer() || !scalars.append(json, value, out)) {
                out.appendNull();
            }
        };
    }

    /** Appends a value other than null, or returns false if the type has no counterpart of it. */
    boolean append(JsonDocument json, int value, Vector out) {
        JsonKind kind = json.kind(value);
        if (kind.isBoolean() && (type == Scalar.BOOLEAN || type.isInteger())) {
            ((LongVector) out).append(kind == JsonKind.TRUE ? 1 : 0);
            return true;
        }
        if (readPlain(json.data(), json.start(value), json.length(value)) && appendPlain(kind, out)) {
            return true;
        }
        Object converted = convert(kind, json.getString(value));
        if (converted != null) {
            out.appendValue(converted);
        }
        return converted != null;
    }

    /** Reads digits with perhaps a minus sign and a point between them, if they fit a long. */
    private boolean readPlain(Buffer data, long from, int length) {
        negative = length > 0 && data.byteAt(from) == '-';
        int first = negative ? 1 : 0;
        if (length == first || length - first > EXACT_IN_LONG) {
            return false;
        }
        long digits = 0;
        scale = 0;
        for (int i = first; i < length; i++) {
            int c = data.byteAt(from + i);
            if (c >= '0' && c <= '9') {
                digits = digits * 10 + (c - '0');
            } else if (c == '.' && scale == 0 && i > first && i < length - 1) {
                scale = length - 1 - i;
            } else {
                return false;
            }
        }
        magnitude = digits;
        return true;
    }

    private boolean appendPlain(JsonKind kind, Vector out) {
        boolean exactInDouble = magnitude < EXACT_IN_DOUBLE;
        if (type == Scalar.DOUBLE && exactInDouble) {
            double number = (double) magnitude / Numbers.powerOfTen(scale);
            ((DoubleVector) out).set(((DoubleVector) out).extend(1), negative ? -number : number);
            return true;
        }
        if (type == Scalar.BOOLEAN && kind.isNumber()) {
            ((LongVector) out).append(magnitude == 0 ? 0 : 1);
            return true;
        }
        if (scale > 0 && !(cutsFractions && exactInDouble)) {
            return false;
        }
        long whole = scale == 0 ? magnitude : magnitude / Numbers.powerOfTen(scale);
        long number = negative ? -whole : whole;
        if (number < min || number > max) {
            return false;
        }
        ((LongVector) out).append(number);
        return true;
    }

    private @Nullable Object convert(JsonKind kind, String text) {
        if (kind.isBoolean() && type.isNumeric()) {
            return Conversions.tryConvert(kind == JsonKind.TRUE ? 1L : 0L, Scalar.BOOLEAN, type, zone);
        }
        if (kind.isNumber() && type == Scalar.BOOLEAN) {
            return kind == JsonKind.NON_FINITE || Double.parseDouble(text) != 0 ? 1L : 0L;
        }
        if (cutsFractions && FRACTIONAL.matcher(text).matches()) {
            double number = Double.parseDouble(text);
            return Math.abs(number) < 0x1p63 ? Long.valueOf((long) number) : null;
        }
        return Conversions.tryConvert(Bytes.utf8(text), Scalar.VARCHAR, type, zone);
    }
}
