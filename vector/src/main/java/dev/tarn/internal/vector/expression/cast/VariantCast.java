package dev.tarn.internal.vector.expression.cast;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.data.variant.VariantBuilder;
import dev.tarn.internal.vector.data.variant.VariantKind;
import dev.tarn.internal.vector.data.variant.VariantPath;
import dev.tarn.internal.vector.data.variant.VariantReader;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import java.time.ZoneId;

/**
 * Appends values that lie in VARIANTs to a vector of one type. {@link VariantConversions} defines the results; the common
 * pairs here only make no objects. For one thread.
 */
public final class VariantCast {
    private final VariantReader reader;
    private final Type to;
    private final VariantConversions general;
    private final VariantPrinter printer;
    private final VariantBuilder builder = new VariantBuilder();

    /** With {@code orNull} it is TRY_CAST. */
    public VariantCast(VariantReader reader, Type to, boolean orNull, ZoneId zone) {
        this.reader = reader;
        this.to = to;
        this.general = new VariantConversions(reader, zone, orNull);
        this.printer = new VariantPrinter(zone);
    }

    /** Returns whether a cast takes a VARIANT apart, or makes one. */
    public static boolean applies(Type from, Type to) {
        return (from == Scalar.VARIANT) != (to == Scalar.VARIANT);
    }

    /** Returns the kernel of such a cast. */
    public static Kernel kernel(Type from, Type to, boolean orNull, ZoneId zone, Arena arena) {
        if (from == Scalar.VARIANT) {
            return new VariantAccess(VariantPath.ROOT, to, orNull).kernel(zone);
        }
        return from == Scalar.VARCHAR ? new VariantParser(arena, orNull) : VariantMaker.kernel(from, zone);
    }

    /** Appends the value at a position of the reader, or NULL for {@link VariantReader#MISSING}. */
    public void append(int at, Vector out) {
        if (at == VariantReader.MISSING) {
            out.appendNull();
        } else if (to == Scalar.VARIANT) {
            // Built anew, so that it carries none of the keys of what lay around it.
            builder.clear();
            builder.add(reader, at);
            builder.appendTo((BytesVector) out);
        } else if (!(to == Scalar.VARCHAR ? appendText(at, (BytesVector) out) : appendNumber(at, out))) {
            out.appendValue(general.convert(at, to, 0));
        }
    }

    private boolean appendText(int at, BytesVector out) {
        VariantKind kind = reader.kind(at);
        if (kind == VariantKind.STRING) {
            out.append(reader.bytes(), reader.dataStart(at), reader.dataLength(at));
        } else if (kind.isContainer() || kind.isNumber() || kind == VariantKind.BOOLEAN) {
            printer.append(reader, at, out);
        } else {
            return false;
        }
        return true;
    }

    private boolean appendNumber(int at, Vector out) {
        VariantKind kind = reader.kind(at);
        if (to == Scalar.DOUBLE) {
            boolean decimal = kind == VariantKind.DECIMAL
                    && reader.high(at) == reader.getLong(at) >> 63
                    && reader.scale(at) <= Type.Decimal.MAX_LONG_PRECISION;
            if (!decimal && kind != VariantKind.INTEGER && kind != VariantKind.DOUBLE) {
                return false;
            }
            double number = kind == VariantKind.DOUBLE
                    ? reader.getDouble(at)
                    : Conversions.toDouble(reader.getLong(at), decimal ? reader.scale(at) : 0);
            DoubleVector numbers = (DoubleVector) out;
            numbers.set(numbers.extend(1), number);
            return true;
        }
        boolean same = to == Scalar.BOOLEAN
                ? kind == VariantKind.BOOLEAN
                : to.isInteger() && kind == VariantKind.INTEGER && fits(reader.getLong(at));
        if (same) {
            LongVector numbers = (LongVector) out;
            numbers.set(numbers.extend(1), reader.getLong(at));
        }
        return same;
    }

    private boolean fits(long value) {
        return value >= Numbers.min(to) && value <= Numbers.max(to);
    }
}
