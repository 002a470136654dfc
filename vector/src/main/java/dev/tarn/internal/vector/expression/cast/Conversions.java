package dev.tarn.internal.vector.expression.cast;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.function.bitmap.Bitmaps;
import dev.tarn.internal.vector.function.time.MixedInterval;
import dev.tarn.internal.vector.function.time.Ticks;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Casts one physical value at a time. This defines every cast; the loops for common pairs only go faster. */
public final class Conversions {
    private static final long EXACT_IN_DOUBLE = 1L << 53;

    private Conversions() {}

    /**
     * Converts as CAST does. Only JSON's null gives null, as a VARIANT or as the text of a nested value.
     *
     * @throws TarnException when the value has no counterpart in the other type
     */
    public static @Nullable Object convert(Object value, Type from, Type to, ZoneId zone) {
        if (JsonConversion.applies(from, to)) {
            return JsonConversion.convert((Bytes) value, to, false, zone);
        }
        Object converted = Coercion.isCastable(from, to) ? convert(value, from, to, zone, false) : null;
        if (converted == null && from != Scalar.VARIANT) {
            throw failure(value, from, to, zone);
        }
        return converted;
    }

    /** Converts between castable types as TRY_CAST does: what has no counterpart becomes null. */
    public static @Nullable Object tryConvert(Object value, Type from, Type to, ZoneId zone) {
        return convert(value, from, to, zone, true);
    }

    static TarnException failure(Object value, Type from, Type to, ZoneId zone) {
        boolean text = from.layout() == Layout.BYTES;
        String shown = ValueText.quote(ValueText.format(value, from, zone));
        String orMerges = NestedCasts.mayMergeKeys(from, to) ? ", or two keys would be equal" : "";
        return Coercion.isCastable(from, to)
                ? new TarnException(
                        text ? ErrorKind.INVALID_DATA : ErrorKind.OUT_OF_RANGE,
                        "Cannot cast %s to %s%s. TRY_CAST gives NULL for such values."
                                .formatted(
                                        shown, to, text || from.isInterval() ? "" : ": it is out of range" + orMerges))
                : new TarnException(ErrorKind.INVALID_DATA, "Cannot cast %s from %s to %s".formatted(shown, from, to));
    }

    private static @Nullable Object convert(Object value, Type from, Type to, ZoneId zone, boolean orNull) {
        if (from.equals(to)) {
            return value;
        }
        if (from == Scalar.VARIANT) {
            return VariantConversions.convert((Bytes) value, to, zone, orNull);
        }
        if (to == Scalar.VARIANT) {
            return from == Scalar.VARCHAR
                    ? VariantParser.parse((Bytes) value, orNull)
                    : VariantMaker.of(value, from, zone);
        }
        if (to == Scalar.VARCHAR) {
            return Bytes.utf8(ValueText.format(value, from, zone));
        }
        if (JsonConversion.applies(from, to)) {
            return JsonConversion.convert((Bytes) value, to, orNull, zone);
        }
        if (from == Scalar.VARCHAR) {
            return ValueText.tryParse(value.toString(), to, zone);
        }
        if (from instanceof Type.RowOf row && to instanceof Type.MapOf map) {
            return rowToMap((List<?>) value, row, map, zone, orNull);
        }
        if (from.isNested()) {
            return convertNested((List<?>) value, from, to, zone, orNull);
        }
        if (value instanceof Bytes bytes) {
            return to == Scalar.BITMAP && Bitmaps.tryDecode(bytes.array()) == null ? null : value;
        }
        if (from.isInterval()) {
            return MixedInterval.of(value, from).to(to);
        }
        if (from == Scalar.DATE || from instanceof Type.Timestamp) {
            return convertTime((Long) value, from, to, zone);
        }
        if (to == Scalar.BOOLEAN) {
            return ((Number) value).doubleValue() == 0 ? 0L : 1L;
        }
        if (value instanceof Double number) {
            return convertFloating(number, from, to);
        }
        if (to.layout() != Layout.DOUBLE) {
            return Numbers.fit(Numbers.toBigDecimal(value, from), to);
        }
        if (to == Scalar.FLOAT) {
            return (double) Numbers.toBigDecimal(value, from).floatValue();
        }
        return value instanceof Long small
                ? toDouble(small, Numbers.scale(from))
                : Numbers.toBigDecimal(value, from).doubleValue();
    }

    /** Reads a nested value as SQL prints it. Returns null if the text is none, or without {@code orNull} if a part does not fit. */
    static @Nullable Object convertSqlText(Bytes text, Type to, ZoneId zone, boolean orNull) {
        if (to instanceof Type.RowOf row) {
            List<?> members = membersOf(text.toString(), row);
            Type from = Type.RowOf.positional(Collections.nCopies(row.fields().size(), Scalar.VARCHAR));
            return members == null ? null : convertNested(members, from, to, zone, orNull);
        }
        if (to instanceof Type.MapOf) {
            List<?> entries = NestedText.pairs(text.toString(), '=');
            return entries == null || repeatsKey(entries)
                    ? null
                    : convertNested(entries, new Type.MapOf(Scalar.VARCHAR, Scalar.VARCHAR), to, zone, orNull);
        }
        List<?> elements = NestedText.elements(text.toString(), "[", "]");
        return elements == null ? null : convertNested(elements, new Type.ArrayOf(Scalar.VARCHAR), to, zone, orNull);
    }

    /** Returns the text of each member in {@code (1, x)} or {@code {'a': 1}}, or null if the row has no place for one. */
    private static @Nullable List<?> membersOf(String text, Type.RowOf row) {
        List<List<@Nullable Object>> pairs = NestedText.pairs(text, ':');
        if (pairs == null) {
            List<?> members = NestedText.elements(text, "(", ")");
            return members != null && members.size() == row.fields().size() ? members : null;
        }
        @Nullable Object[] members = new Object[row.fields().size()];
        for (List<@Nullable Object> pair : pairs) {
            int place = Field.indexOf(String.valueOf(pair.get(0)), row.fields());
            if (place < 0) {
                return null;
            }
            members[place] = pair.get(1);
        }
        return Arrays.asList(members);
    }

    /** Makes an entry of each member, with its name as the key. */
    private static @Nullable Object rowToMap(
            List<?> members, Type.RowOf from, Type.MapOf to, ZoneId zone, boolean orNull) {
        List<Object> entries = new ArrayList<>();
        for (int i = 0; i < members.size(); i++) {
            Field member = from.fields().get(i);
            List<?> entry = Arrays.asList(Bytes.utf8(member.name()), members.get(i));
            Object converted = convertNested(
                    entry, new Type.MapOf(Scalar.VARCHAR, member.type()).entry(), to.entry(), zone, orNull);
            if (!(converted instanceof List<?> pair) || pair.get(0) == null) {
                return null;
            }
            entries.add(pair);
        }
        return repeatsKey(entries) ? null : entries;
    }

    /** Returns the double nearest to a short decimal. */
    static double toDouble(long unscaled, int scale) {
        boolean exact = scale == 0 || (unscaled > -EXACT_IN_DOUBLE && unscaled < EXACT_IN_DOUBLE);
        return exact
                ? (double) unscaled / Numbers.powerOfTen(scale)
                : BigDecimal.valueOf(unscaled, scale).doubleValue();
    }

    private static @Nullable Object convertFloating(double value, Type from, Type to) {
        if (to.layout() == Layout.DOUBLE) {
            double narrowed = to == Scalar.FLOAT ? (float) value : value;
            return Double.isFinite(narrowed) == Double.isFinite(value) ? narrowed : null;
        }
        if (!Double.isFinite(value)) {
            return null;
        }
        return Numbers.fit(
                to.isInteger()
                        ? new BigDecimal(Math.rint(value))
                        : new BigDecimal(NumberText.formatFloating(value, from)),
                to);
    }

    private static @Nullable Long convertTime(long value, Type from, Type to, ZoneId zone) {
        try {
            if (from instanceof Type.Timestamp source
                    && to instanceof Type.Timestamp target
                    && source.zoned() == target.zoned()) {
                return Ticks.of(Ticks.toInstant(value, source), target);
            }
            LocalDateTime reading = from instanceof Type.Timestamp source
                    ? Ticks.toClock(value, source, zone).toLocalDateTime()
                    : LocalDate.ofEpochDay(value).atStartOfDay();
            if (to instanceof Type.Timestamp target) {
                return Ticks.ofClock(reading, target, zone);
            }
            return to == Scalar.DATE
                    ? reading.toLocalDate().toEpochDay()
                    : reading.toLocalTime().toNanoOfDay();
        } catch (ArithmeticException e) {
            return null;
        }
    }

    private static @Nullable Object convertNested(List<?> items, Type from, Type to, ZoneId zone, boolean orNull) {
        int count = to instanceof Type.RowOf row ? row.fields().size() : items.size();
        List<@Nullable Object> converted = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            int source = to instanceof Type.RowOf row ? Members.source((Type.RowOf) from, row, i) : i;
            Object item = source < 0 ? null : items.get(source);
            Object result = item == null ? null : convert(item, itemType(from, source), itemType(to, i), zone, orNull);
            boolean lostKey = to instanceof Type.MapOf && result instanceof List<?> entry && entry.get(0) == null;
            boolean failed = item != null && result == null && itemType(from, source) != Scalar.VARIANT;
            if (lostKey || (failed && !orNull)) {
                return null;
            }
            converted.add(result);
        }
        return NestedCasts.mayMergeKeys(from, to) && repeatsKey(converted) ? null : converted;
    }

    private static boolean repeatsKey(List<?> entries) {
        return entries.stream()
                        .map(entry -> ((List<?>) Objects.requireNonNull(entry)).get(0))
                        .distinct()
                        .count()
                < entries.size();
    }

    /** Returns the type of an element, an entry or a member of a nested value. */
    public static Type itemType(Type type, int index) {
        if (type instanceof Type.RowOf row) {
            return row.fields().get(index).type();
        }
        return type instanceof Type.MapOf map ? map.entry() : ((Type.ArrayOf) type).element();
    }
}
