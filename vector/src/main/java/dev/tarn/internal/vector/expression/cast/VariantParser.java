package dev.tarn.internal.vector.expression.cast;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.json.JsonDocument;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.variant.VariantBuilder;
import dev.tarn.internal.vector.data.variant.VariantKind;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes VARIANTs of JSON text. For one thread. */
public final class VariantParser implements Kernel {
    private static final int EXACT_IN_DOUBLE = 15;

    private final VariantBuilder builder = new VariantBuilder();
    private final JsonDocument document;
    private final Buffer unescaped;
    private final boolean orNull;

    /** With {@code orNull}, text that is not JSON gives NULL, and no error. */
    public VariantParser(Arena arena, boolean orNull) {
        this.document = new JsonDocument(arena);
        this.unescaped = arena.newBuffer();
        this.orNull = orNull;
    }

    /** Parses a single value, for those who have no arena. */
    static @Nullable Bytes parse(Bytes text, boolean orNull) {
        try (MemoryBudget budget = new MemoryBudget(Long.MAX_VALUE);
                Arena arena = budget.newArena()) {
            BytesVector source = new BytesVector(arena);
            source.appendValue(text);
            VariantParser parser = new VariantParser(arena, orNull);
            return parser.read(source, 0) ? parser.builder.build() : null;
        }
    }

    @Override
    public void apply(List<Column> arguments, int rows, Vector out) {
        Column texts = arguments.get(0);
        for (int row = 0; row < rows; row++) {
            if (read(texts.bytes(), texts.id(row))) {
                builder.appendTo((BytesVector) out);
            } else {
                out.appendNull();
            }
        }
    }

    private boolean read(BytesVector texts, int index) {
        int root = document.parse(texts.data(), texts.start(index), texts.length(index));
        if (root == JsonDocument.NONE) {
            if (orNull) {
                return false;
            }
            throw new TarnException(
                    ErrorKind.INVALID_DATA,
                    "%s is not JSON: %s. try_parse_json gives NULL for such text, and to_variant keeps it as a string."
                            .formatted(ValueText.quote(texts.getString(index)), document.problem()));
        }
        addAll(document, root);
        return true;
    }

    /** Appends a value of a document that is parsed already. */
    public void append(JsonDocument json, int value, Vector out) {
        addAll(json, value);
        builder.appendTo((BytesVector) out);
    }

    private void addAll(JsonDocument json, int value) {
        builder.clear();
        for (int token = value, last = json.last(value); token <= last; token++) {
            add(json, token);
        }
    }

    private void add(JsonDocument json, int token) {
        switch (json.kind(token)) {
            case OBJECT -> builder.beginObject();
            case ARRAY -> builder.beginArray();
            case END_OBJECT, END_ARRAY -> builder.end();
            case NAME -> {
                if (json.isEscaped(token)) {
                    builder.key(unescaped, 0, json.copyText(token, unescaped, 0));
                } else {
                    builder.key(json.data(), json.start(token), json.length(token));
                }
            }
            case STRING -> {
                if (json.isEscaped(token)) {
                    builder.addBytes(VariantKind.STRING, unescaped, 0, json.copyText(token, unescaped, 0));
                } else {
                    builder.addBytes(VariantKind.STRING, json.data(), json.start(token), json.length(token));
                }
            }
            case INTEGER, REAL, NON_FINITE -> {
                if (!addShortNumber(json.data(), json.start(token), json.length(token))) {
                    addNumber(json.getString(token), builder);
                }
            }
            case TRUE -> builder.addBoolean(true);
            case FALSE -> builder.addBoolean(false);
            case NULL -> builder.addNull();
        }
    }

    /** Adds a number that is only digits, perhaps with a sign and a point, if a long holds them. */
    private boolean addShortNumber(Buffer data, long start, int length) {
        boolean negative = data.byteAt(start) == '-';
        long digits = 0;
        int scale = 0;
        for (int i = negative ? 1 : 0; i < length; i++) {
            int b = data.byteAt(start + i);
            if (b == '.') {
                scale = length - 1 - i;
            } else if (b < '0' || b > '9' || digits >= Long.MAX_VALUE / 10) {
                return false;
            } else {
                digits = 10 * digits + (b - '0');
            }
        }
        long value = negative ? -digits : digits;
        if ((negative && digits == 0) || scale > Type.Decimal.MAX_PRECISION) {
            return false;
        } else if (scale == 0) {
            builder.addLong(value);
        } else {
            builder.addDecimal(value >> 63, value, scale);
        }
        return true;
    }

    /**
     * Adds a number as JSON spells it. It is exact if 38 digits hold it, though one with an exponent is a double where that
     * is just as good. Of longer ones, a fraction is rounded to a double. A whole number, or one outside a double's range,
     * would become another number altogether, and so is kept as a string.
     */
    public static void addNumber(String text, VariantBuilder builder) {
        if (Character.isLetter(text.charAt(text.length() - 1))) {
            double infinity = text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY;
            builder.addDouble(text.equals("NaN") ? Double.NaN : infinity);
            return;
        }
        int exponent = Math.max(text.indexOf('e'), text.indexOf('E'));
        boolean whole = exponent < 0 && text.indexOf('.') < 0;
        double nearest = Double.parseDouble(text);
        BigDecimal digits = new BigDecimal(exponent < 0 ? text : text.substring(0, exponent));
        if (Double.isInfinite(nearest) || (nearest == 0 && digits.signum() != 0)) {
            builder.addString(text);
        } else if (whole && digits.unscaledValue().bitLength() < Long.SIZE) {
            builder.addLong(digits.longValue());
        } else if (whole && digits.precision() > Type.Decimal.MAX_PRECISION) {
            builder.addString(text);
        } else if (nearest == 0 ? exponent >= 0 || text.startsWith("-") : exponent >= 0 && isDouble(text, nearest)) {
            builder.addDouble(nearest);
        } else {
            builder.addDecimal(new BigDecimal(text));
        }
    }

    private static boolean isDouble(String text, double nearest) {
        BigDecimal exact = new BigDecimal(text);
        return exact.precision() <= EXACT_IN_DOUBLE
                || exact.compareTo(new BigDecimal(NumberText.formatFloating(nearest, Type.Scalar.DOUBLE))) == 0;
    }
}
