package dev.tarn.internal.vector.expression.cast;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.variant.VariantKind;
import dev.tarn.internal.vector.data.variant.VariantMetadata;
import dev.tarn.internal.vector.data.variant.VariantReader;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import java.time.ZoneId;
import java.util.Arrays;

/** Writes one VARIANT after another as compact JSON, with fields in the order of their keys. */
public final class VariantPrinter {
    private static final String ESCAPED = "\"\\\b\f\n\r\t";
    private static final String ESCAPES = "\"\\bfnrt";
    private static final int LONGEST_NUMBER = 42;

    private final ZoneId zone;
    private final boolean strict;
    private byte[] text = new byte[64];
    private int length;

    /** What JSON has no type for is written as a string, an instant as it reads in {@code zone}. */
    public VariantPrinter(ZoneId zone) {
        this(zone, false);
    }

    private VariantPrinter(ZoneId zone, boolean strict) {
        this.zone = zone;
        this.strict = strict;
    }

    /** Returns a kernel that gives the JSON of its first argument. */
    public static Kernel kernel(ZoneId zone) {
        VariantReader reader = new VariantReader();
        VariantPrinter printer = new VariantPrinter(zone);
        return Kernels.eachRow((in, out) ->
                printer.append(reader, reader.read((BytesVector) in.vector(0), in.id(0)), (BytesVector) out));
    }

    public static String format(Bytes variant, ZoneId zone) {
        VariantReader reader = new VariantReader();
        return new VariantPrinter(zone).format(reader, reader.read(variant));
    }

    /** Writes NaN and infinities as strings, since most readers of JSON refuse them bare. */
    public static String formatStrictly(Bytes variant, ZoneId zone) {
        VariantReader reader = new VariantReader();
        return new VariantPrinter(zone, true).format(reader, reader.read(variant));
    }

    public String format(VariantReader reader, int at) {
        length = 0;
        write(reader, at, 0);
        return new String(text, 0, length, UTF_8);
    }

    public void append(VariantReader reader, int at, BytesVector into) {
        length = 0;
        write(reader, at, 0);
        into.append(text, 0, length);
    }

    private void write(VariantReader reader, int at, int depth) {
        VariantKind kind = reader.kind(at);
        if (!kind.isContainer()) {
            writeScalar(reader, at, kind);
            return;
        }
        boolean object = kind == VariantKind.OBJECT;
        put(object ? '{' : '[');
        for (int i = 0, count = reader.enter(at, depth); i < count; i++) {
            if (i > 0) {
                put(',');
            }
            if (object) {
                VariantMetadata keys = reader.metadata();
                int id = reader.keyId(at, i);
                writeString(keys.bytes(), keys.start(id), keys.length(id));
                put(':');
            }
            write(reader, reader.child(at, i), depth + 1);
        }
        put(object ? '}' : ']');
    }

    private void writeScalar(VariantReader reader, int at, VariantKind kind) {
        switch (kind) {
            case NULL -> put("null");
            case BOOLEAN -> put(reader.getLong(at) != 0 ? "true" : "false");
            case INTEGER -> writeExact(reader.getLong(at), 0);
            case DECIMAL -> {
                if (reader.high(at) == reader.getLong(at) >> 63) {
                    writeExact(reader.getLong(at), reader.scale(at));
                } else {
                    put(reader.getDecimal(at).toPlainString());
                }
            }
            case FLOAT, DOUBLE -> {
                double number = reader.getDouble(at);
                Type type = kind == VariantKind.FLOAT ? Type.Scalar.FLOAT : Type.Scalar.DOUBLE;
                if (Double.isFinite(number)) {
                    // JSON's writers neither sign nor pad an exponent.
                    put(ValueText.format(number, type, zone).replace("e+", "e").replace("e-0", "e-"));
                } else {
                    put(strict ? "\"" + number + "\"" : Double.toString(number));
                }
            }
            case STRING -> writeString(reader.bytes(), reader.dataStart(at), reader.dataLength(at));
            default -> {
                Expr.Literal scalar = VariantScalars.read(reader, at);
                byte[] shown =
                        ValueText.format(scalar.value(), scalar.type(), zone).getBytes(UTF_8);
                writeString(shown, 0, shown.length);
            }
        }
    }

    /** Writes the digits backwards into spare room, and then moves them down. */
    private void writeExact(long unscaled, int scale) {
        reserve(LONGEST_NUMBER);
        int end = length + LONGEST_NUMBER;
        int at = end;
        long rest = unscaled;
        for (int digits = 0; rest != 0 || digits <= scale; digits++) {
            if (digits == scale && scale > 0) {
                text[--at] = '.';
            }
            text[--at] = (byte) ('0' + Math.abs(rest % 10));
            rest /= 10;
        }
        if (unscaled < 0) {
            text[--at] = '-';
        }
        System.arraycopy(text, at, text, length, end - at);
        length += end - at;
    }

    @PerValue
    private void writeString(byte[] from, int start, int size) {
        put('"');
        int copied = start;
        for (int at = start; at < start + size; at++) {
            int b = from[at] & 0xFF;
            if (b < ' ' || b == '"' || b == '\\') {
                put(from, copied, at);
                copied = at + 1;
                writeEscape(b);
            }
        }
        put(from, copied, start + size);
        put('"');
    }

    private void writeEscape(int character) {
        int known = ESCAPED.indexOf(character);
        put('\\');
        if (known >= 0) {
            put(ESCAPES.charAt(known));
        } else {
            put(character < 0x10 ? "u000" : "u001");
            put("0123456789ABCDEF".charAt(character & 0xF));
        }
    }

    private void put(char ascii) {
        reserve(1);
        text[length++] = (byte) ascii;
    }

    private void put(String ascii) {
        for (int i = 0; i < ascii.length(); i++) {
            put(ascii.charAt(i));
        }
    }

    private void put(byte[] from, int start, int end) {
        reserve(end - start);
        System.arraycopy(from, start, text, length, end - start);
        length += end - start;
    }

    private void reserve(int bytes) {
        if (bytes > text.length - length) {
            int needed = ByteSizes.checkLength((long) length + bytes);
            text = Arrays.copyOf(text, Math.max(needed, 2 * text.length));
        }
    }
}
