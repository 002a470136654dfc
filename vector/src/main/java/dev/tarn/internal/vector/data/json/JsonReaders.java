package dev.tarn.internal.vector.data.json;

import static dev.tarn.internal.vector.data.json.JsonDocument.NONE;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.memory.Arena;
import java.math.BigInteger;

/** What the functions of JSON text make of the value that they have found. */
public final class JsonReaders {
    public static final JsonReader TRUE = (json, value, out) -> ((LongVector) out).append(1);
    public static final JsonReader FALSE = (json, value, out) -> ((LongVector) out).append(0);

    /** Counts an array's elements; any other value has none. */
    public static final JsonReader ARRAY_LENGTH =
            (json, value, out) -> ((LongVector) out).append(json.kind(value) == JsonKind.ARRAY ? json.count(value) : 0);

    /** Counts elements or members; a scalar counts as one. */
    public static final JsonReader LENGTH =
            (json, value, out) -> ((LongVector) out).append(json.kind(value).isContainer() ? json.count(value) : 1);

    /** Lists an object's keys; any other value has none. */
    public static final JsonReader KEYS = (json, value, out) -> {
        ListVector lists = (ListVector) out;
        int first = json.kind(value) == JsonKind.OBJECT ? json.first(value) : NONE;
        for (int member = first; member != NONE; member = json.next(member)) {
            json.appendText(member - 1, (BytesVector) lists.elements());
        }
        lists.endList();
    };

    public static final JsonReader TYPE = (json, value, out) -> {
        byte[] name = typeOf(json, value).spelling;
        ((BytesVector) out).append(name, 0, name.length);
    };

    private static final int LENGTH_THAT_FITS = 19;

    /** DuckDB's names for what a value is. */
    @SuppressWarnings("ImmutableEnumChecker")
    private enum TypeName {
        OBJECT,
        ARRAY,
        VARCHAR,
        BIGINT,
        UBIGINT,
        DOUBLE,
        BOOLEAN,
        NULL;

        final byte[] spelling = name().getBytes(US_ASCII);
    }

    private JsonReaders() {}

    /** Reads a value as compact JSON. */
    public static JsonReader json(Arena arena) {
        JsonWriter writer = new JsonWriter(arena);
        return (json, value, out) -> writer.append(json, value, (BytesVector) out);
    }

    /** Reads a string without its quotes, null as NULL, and any other value as JSON. */
    public static JsonReader text(Arena arena) {
        JsonWriter writer = new JsonWriter(arena);
        return (json, value, out) -> {
            JsonKind kind = json.kind(value);
            if (kind == JsonKind.NULL) {
                out.appendNull();
            } else if (kind.isContainer()) {
                writer.append(json, value, (BytesVector) out);
            } else {
                json.appendText(value, (BytesVector) out);
            }
        };
    }

    private static TypeName typeOf(JsonDocument json, int value) {
        return switch (json.kind(value)) {
            case OBJECT, END_OBJECT -> TypeName.OBJECT;
            case ARRAY, END_ARRAY -> TypeName.ARRAY;
            case STRING, NAME -> TypeName.VARCHAR;
            case INTEGER -> typeOfInteger(json, value);
            case REAL, NON_FINITE -> TypeName.DOUBLE;
            case TRUE, FALSE -> TypeName.BOOLEAN;
            case NULL -> TypeName.NULL;
        };
    }

    private static TypeName typeOfInteger(JsonDocument json, int value) {
        boolean negative = json.data().byteAt(json.start(value)) == '-';
        boolean fits = json.length(value) <= LENGTH_THAT_FITS
                || new BigInteger(json.getString(value)).bitLength() <= (negative ? Long.SIZE - 1 : Long.SIZE);
        return !fits ? TypeName.DOUBLE : negative ? TypeName.BIGINT : TypeName.UBIGINT;
    }
}
