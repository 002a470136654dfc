package dev.tarn.internal.vector.data.json;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.data.memory.PerValue;
import java.util.HexFormat;

/** Puts one value of JSON text together after another, with no white space and as few escapes as can be. For one thread. */
public final class JsonWriter {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private final Buffer text;
    private final Buffer unescaped;
    private int length;

    public JsonWriter(Arena arena) {
        this.text = arena.newBuffer();
        this.unescaped = arena.newBuffer();
    }

    /** Appends what has been written as one value, and starts the next. */
    public void finish(BytesVector out) {
        int written = length;
        length = 0;
        out.append(text, 0, written);
    }

    public JsonWriter ascii(char c) {
        text.putByteAt(extend(1), (byte) c);
        return this;
    }

    public JsonWriter ascii(String characters) {
        for (int i = 0; i < characters.length(); i++) {
            ascii(characters.charAt(i));
        }
        return this;
    }

    /** Writes a number that is not negative. */
    public JsonWriter number(int number) {
        if (number >= 10) {
            number(number / 10);
        }
        return ascii((char) ('0' + number % 10));
    }

    /** Writes bytes as they are. */
    public JsonWriter raw(Buffer data, long from, int bytes) {
        text.writeLast(extend(bytes), data, from, bytes);
        return this;
    }

    public JsonWriter raw(BytesVector values, int index) {
        return raw(values.data(), values.start(index), values.length(index));
    }

    /** Writes UTF-8 as a string, in quotes. */
    @PerValue
    public JsonWriter string(Buffer data, long from, int bytes) {
        long end = from + bytes;
        if (JsonStrings.findSpecial(data, from, end) < end) {
            return escaped(data, from, end);
        }
        int at = extend(bytes + 2);
        text.putByteAt(at, (byte) '"');
        text.writeLast(at + 1L, data, from, bytes);
        text.putByteAt(at + 1L + bytes, (byte) '"');
        return this;
    }

    public JsonWriter string(BytesVector values, int index) {
        return string(values.data(), values.start(index), values.length(index));
    }

    private JsonWriter escaped(Buffer data, long from, long end) {
        ascii('"');
        for (long at = from; at < end; ) {
            long special = JsonStrings.findSpecial(data, at, end);
            raw(data, at, (int) (special - at));
            if (special < end) {
                escape(data.byteAt(special));
            }
            at = special + 1;
        }
        return ascii('"');
    }

    private void escape(byte b) {
        int known = JsonStrings.MEANINGS.indexOf(b);
        if (known >= 0) {
            ascii('\\').ascii(JsonStrings.LETTERS.charAt(known));
        } else {
            ascii("\\u00").ascii(HEX.toHighHexDigit(b)).ascii(HEX.toLowHexDigit(b));
        }
    }

    /** Appends a value of a document. Its numbers keep their spelling. */
    @PerValue
    public void append(JsonDocument json, int value, BytesVector out) {
        if (!isCompact(json, value)) {
            rewrite(json, value);
            finish(out);
        } else if (json.kind(value) == JsonKind.STRING) {
            out.append(json.data(), json.start(value) - 1, json.length(value) + 2);
        } else {
            out.append(json.data(), json.start(value), json.length(value));
        }
    }

    /** Returns whether a value has no escape, and no more bytes than its tokens need. */
    private static boolean isCompact(JsonDocument json, int value) {
        int last = json.last(value);
        if (last == value) {
            return !json.isEscaped(value);
        }
        int needed = 1;
        JsonKind before = json.kind(value);
        for (int token = value + 1; token <= last; token++) {
            if (json.isEscaped(token)) {
                return false;
            }
            JsonKind kind = json.kind(token);
            needed += needsComma(before, kind) ? 1 : 0;
            needed += switch (kind) {
                case OBJECT, ARRAY -> 1;
                case NAME -> json.length(token) + 3;
                case STRING -> json.length(token) + 2;
                default -> json.length(token);
            };
            before = kind;
        }
        return needed == json.length(value);
    }

    private void rewrite(JsonDocument json, int value) {
        int last = json.last(value);
        JsonKind before = JsonKind.NAME;
        for (int token = value; token <= last; token++) {
            JsonKind kind = json.kind(token);
            if (needsComma(before, kind)) {
                ascii(',');
            }
            switch (kind) {
                case OBJECT -> ascii('{');
                case ARRAY -> ascii('[');
                case NAME -> string(json, token).ascii(':');
                case STRING -> string(json, token);
                default -> raw(json.data(), json.start(token), json.length(token));
            }
            before = kind;
        }
    }

    private JsonWriter string(JsonDocument json, int token) {
        return json.isEscaped(token)
                ? string(unescaped, 0, json.copyText(token, unescaped, 0))
                : raw(json.data(), json.start(token) - 1, json.length(token) + 2);
    }

    private static boolean needsComma(JsonKind before, JsonKind next) {
        return !before.isContainer()
                && before != JsonKind.NAME
                && next != JsonKind.END_OBJECT
                && next != JsonKind.END_ARRAY;
    }

    private int extend(int bytes) {
        int at = length;
        text.ensure(ByteSizes.checkLength((long) at + bytes));
        length = at + bytes;
        return at;
    }
}
