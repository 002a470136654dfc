package dev.tarn.internal.vector.data.type;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A SQL type. Every type admits NULL; {@code toString} gives its SQL spelling. */
public sealed interface Type {
    Layout layout();

    default boolean isInteger() {
        return this == Scalar.TINYINT || this == Scalar.SMALLINT || this == Scalar.INTEGER || this == Scalar.BIGINT;
    }

    default boolean isNumeric() {
        return isInteger() || layout() == Layout.DOUBLE || this instanceof Decimal;
    }

    default boolean isInterval() {
        return this == Scalar.INTERVAL_YEAR_MONTH || this == Scalar.INTERVAL_DAY_TIME || this == Scalar.INTERVAL;
    }

    default boolean isNested() {
        return layout() == Layout.LIST || layout() == Layout.STRUCT;
    }

    /** Returns whether this is the given type, or has it inside at any depth. */
    default boolean holds(Scalar scalar) {
        if (this instanceof MapOf map) {
            return map.key().holds(scalar) || map.value().holds(scalar);
        }
        if (this instanceof RowOf row) {
            return row.fields().stream().anyMatch(field -> field.type().holds(scalar));
        }
        return this instanceof ArrayOf array ? array.element().holds(scalar) : this == scalar;
    }

    /** The types without parameters. */
    enum Scalar implements Type {
        /** The type of a bare NULL, which casts to any other. */
        NULL(Layout.LONG),
        /** 0 or 1. */
        BOOLEAN(Layout.LONG),
        TINYINT(Layout.LONG),
        SMALLINT(Layout.LONG),
        INTEGER(Layout.LONG),
        BIGINT(Layout.LONG),
        /** A double that a float holds exactly. */
        FLOAT(Layout.DOUBLE),
        DOUBLE(Layout.DOUBLE),
        /** Days since 1970-01-01. */
        DATE(Layout.LONG),
        /** Nanoseconds since midnight. */
        TIME(Layout.LONG),
        /** Months. */
        INTERVAL_YEAR_MONTH(Layout.LONG),
        /** Microseconds. */
        INTERVAL_DAY_TIME(Layout.LONG),
        /** Months, days and microseconds, as {@code MixedInterval} packs them. */
        INTERVAL(Layout.INT128),
        /** UTF-8, ordered by its bytes. */
        VARCHAR(Layout.BYTES),
        VARBINARY(Layout.BYTES),
        /** A set of ids, serialized. Equal sets may have different bytes, so it cannot be compared. */
        BITMAP(Layout.BYTES),
        /** Any JSON value, or other scalar, in Parquet's encoding. Equal values may have different bytes. */
        VARIANT(Layout.BYTES);

        private final Layout layout;

        Scalar(Layout layout) {
            this.layout = layout;
        }

        @Override
        public Layout layout() {
            return layout;
        }
    }

    /** Held as the unscaled integer. */
    record Decimal(int precision, int scale) implements Type {
        public static final int MAX_PRECISION = 38;
        public static final int MAX_LONG_PRECISION = 18;

        public Decimal {
            if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
                throw new TarnException(
                        ErrorKind.INVALID_STATEMENT,
                        "DECIMAL(%d, %d) is not a type: precision is 1 to 38, and scale 0 to the precision"
                                .formatted(precision, scale));
            }
        }

        @Override
        public Layout layout() {
            return precision <= MAX_LONG_PRECISION ? Layout.LONG : Layout.INT128;
        }

        @Override
        public String toString() {
            return "DECIMAL(" + precision + ", " + scale + ")";
        }
    }

    /**
     * Ticks since 1970-01-01 00:00: microseconds up to precision 6, nanoseconds above, which spans the years 1678 to
     * 2261. A zoned timestamp is an instant, counted in UTC; a plain one is a wall-clock reading and never moves.
     */
    record Timestamp(int precision, boolean zoned) implements Type {
        public static final Timestamp PLAIN = new Timestamp(6, false);
        public static final Timestamp ZONED = new Timestamp(6, true);
        public static final Timestamp PLAIN_NANOS = new Timestamp(9, false);
        public static final Timestamp ZONED_NANOS = new Timestamp(9, true);

        /** The finest type of each zoning and unit, one of which holds any timestamp whole. */
        public static final List<Timestamp> WIDEST = List.of(PLAIN, ZONED, PLAIN_NANOS, ZONED_NANOS);

        public Timestamp {
            if (precision < 0 || precision > 9) {
                throw new TarnException(
                        ErrorKind.INVALID_STATEMENT,
                        "TIMESTAMP(%d) is not a type: precision is 0 to 9".formatted(precision));
            }
        }

        public boolean countsNanos() {
            return precision > 6;
        }

        public long ticksPerSecond() {
            return countsNanos() ? 1_000_000_000L : 1_000_000L;
        }

        @Override
        public Layout layout() {
            return Layout.LONG;
        }

        @Override
        public String toString() {
            return "TIMESTAMP(" + precision + ")" + (zoned ? " WITH LOCAL TIME ZONE" : "");
        }
    }

    /** Any number of elements of one type. */
    record ArrayOf(Type element) implements Type {
        @Override
        public Layout layout() {
            return Layout.LIST;
        }

        @Override
        public String toString() {
            return "ARRAY<" + element + ">";
        }
    }

    /** Held as a list of {@link #entry()} rows. */
    record MapOf(Type key, Type value) implements Type {
        public MapOf {
            if (key.holds(Scalar.VARIANT)) {
                throw new TarnException(
                        ErrorKind.INVALID_STATEMENT,
                        "A VARIANT cannot be the key of a MAP. Cast it to the type that it holds.");
            }
        }

        public RowOf entry() {
            return new RowOf(List.of(new Field("key", key), new Field("value", value)));
        }

        @Override
        public Layout layout() {
            return Layout.LIST;
        }

        @Override
        public String toString() {
            return "MAP<" + key + ", " + value + ">";
        }
    }

    /**
     * A fixed set of members.
     *
     * @param named false where the names are only made up, as for {@code ROW(1, 2)}. Such a row meets another by position.
     */
    record RowOf(List<Field> fields, boolean named) implements Type {
        public RowOf {
            fields = List.copyOf(fields);
        }

        public RowOf(List<Field> fields) {
            this(fields, true);
        }

        /** Returns a row whose members are known by position, and can be read as {@code v1}, {@code v2} and so on. */
        public static RowOf positional(List<Type> types) {
            return new RowOf(
                    IntStream.range(0, types.size())
                            .mapToObj(i -> new Field("v" + (i + 1), types.get(i)))
                            .toList(),
                    false);
        }

        @Override
        public Layout layout() {
            return Layout.STRUCT;
        }

        @Override
        public String toString() {
            return fields.stream()
                    .map(field -> field.name() + " " + field.type())
                    .collect(Collectors.joining(", ", "ROW<", ">"));
        }
    }
}
