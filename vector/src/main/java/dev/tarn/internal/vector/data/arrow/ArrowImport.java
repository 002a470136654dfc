package dev.tarn.internal.vector.data.arrow;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.Float2Vector;
import org.apache.arrow.vector.TimeStampVector;
import org.apache.arrow.vector.UInt8Vector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.complex.FixedSizeListVector;
import org.apache.arrow.vector.complex.LargeListVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.MapVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/** Reads Arrow vectors as the Java values that a statement takes for parameters. Arrow's own objects are bare numbers for many types. */
public final class ArrowImport {
    private ArrowImport() {}

    /** Returns what reads the value at an index, or refuses a vector that SQL has no type for. */
    public static IntFunction<@Nullable Object> reader(ValueVector vector) {
        IntFunction<@Nullable Object> present = readerOfPresent(vector);
        return index -> vector.isNull(index) ? null : present.apply(index);
    }

    private static IntFunction<@Nullable Object> readerOfPresent(ValueVector vector) {
        Field field = vector.getField();
        if (field.getDictionary() != null) {
            throw refusal(field, "dictionary-encoded. Decode it first");
        }
        return switch (field.getType().getTypeID()) {
            case Null, Bool, Decimal, Binary, LargeBinary, BinaryView, FixedSizeBinary, Duration, Interval ->
                vector::getObject;
            case Utf8, LargeUtf8, Utf8View -> index -> vector.getObject(index).toString();
            case Int ->
                vector instanceof UInt8Vector wide
                        ? wide::getObjectNoOverflow
                        : ((BaseIntVector) vector)::getValueAsLong;
            case FloatingPoint -> vector instanceof Float2Vector half ? half::getValueAsFloat : vector::getObject;
            case Date ->
                vector instanceof DateDayVector days
                        ? index -> LocalDate.ofEpochDay(days.get(index))
                        : vector::getObject;
            case Time -> times((BaseFixedWidthVector) vector, (ArrowType.Time) field.getType());
            case Timestamp -> timestamps((TimeStampVector) vector, (ArrowType.Timestamp) field.getType());
            case Struct -> rows((StructVector) vector);
            case Map -> maps((MapVector) vector);
            case List -> {
                ListVector lists = (ListVector) vector;
                yield lists(lists.getDataVector(), lists::getElementStartIndex, lists::getElementEndIndex);
            }
            case LargeList -> {
                LargeListVector lists = (LargeListVector) vector;
                yield lists(lists.getDataVector(), lists::getElementStartIndex, lists::getElementEndIndex);
            }
            case FixedSizeList -> {
                FixedSizeListVector lists = (FixedSizeListVector) vector;
                yield lists(lists.getDataVector(), lists::getElementStartIndex, lists::getElementEndIndex);
            }
            default -> throw refusal(field, field.getType() + ", which no SQL type suits");
        };
    }

    private static IntFunction<@Nullable Object> times(BaseFixedWidthVector vector, ArrowType.Time type) {
        ChronoUnit unit = unitOf(type.getUnit());
        return index -> {
            long at = (long) index * vector.getTypeWidth();
            long ticks = type.getBitWidth() == Long.SIZE
                    ? vector.getDataBuffer().getLong(at)
                    : vector.getDataBuffer().getInt(at);
            return LocalTime.MIDNIGHT.plus(ticks, unit);
        };
    }

    private static IntFunction<@Nullable Object> timestamps(TimeStampVector vector, ArrowType.Timestamp type) {
        ChronoUnit unit = unitOf(type.getUnit());
        boolean zoned = type.getTimezone() != null && !type.getTimezone().isEmpty();
        return index -> {
            Instant instant = Instant.EPOCH.plus(vector.get(index), unit);
            return zoned ? instant : LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
        };
    }

    private static ChronoUnit unitOf(TimeUnit unit) {
        return switch (unit) {
            case SECOND -> ChronoUnit.SECONDS;
            case MILLISECOND -> ChronoUnit.MILLIS;
            case MICROSECOND -> ChronoUnit.MICROS;
            case NANOSECOND -> ChronoUnit.NANOS;
        };
    }

    private static IntFunction<@Nullable Object> rows(StructVector vector) {
        Map<String, IntFunction<@Nullable Object>> members = new LinkedHashMap<>();
        vector.getChildrenFromFields().forEach(member -> members.put(member.getName(), reader(member)));
        return index -> {
            Map<String, @Nullable Object> row = new LinkedHashMap<>();
            members.forEach((name, member) -> row.put(name, member.apply(index)));
            return row;
        };
    }

    private static IntFunction<@Nullable Object> maps(MapVector vector) {
        StructVector entries = (StructVector) vector.getDataVector();
        IntFunction<@Nullable Object> keys = reader(entries.getChildByOrdinal(0));
        IntFunction<@Nullable Object> values = reader(entries.getChildByOrdinal(1));
        return index -> {
            Map<@Nullable Object, @Nullable Object> map = new LinkedHashMap<>();
            for (int at = vector.getElementStartIndex(index); at < vector.getElementEndIndex(index); at++) {
                map.put(keys.apply(at), values.apply(at));
            }
            return map;
        };
    }

    private static IntFunction<@Nullable Object> lists(
            ValueVector data, IntToLongFunction start, IntToLongFunction end) {
        IntFunction<@Nullable Object> elements = reader(data);
        return index -> IntStream.range(
                        Math.toIntExact(start.applyAsLong(index)), Math.toIntExact(end.applyAsLong(index)))
                .mapToObj(elements)
                .toList();
    }

    private static TarnException refusal(Field field, String what) {
        return new TarnException(
                ErrorKind.UNSUPPORTED, "The Arrow vector '%s' is %s.".formatted(field.getName(), what));
    }
}
