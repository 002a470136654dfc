package dev.tarn.internal.vector.expression.cast;

import static dev.tarn.internal.vector.testing.KernelRuns.anyLong;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.kernel.Arithmetic;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.function.text.Calls;
import dev.tarn.internal.vector.function.time.Ticks;
import dev.tarn.internal.vector.testing.KernelRuns;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The loops give what {@link Conversions} does. */
class ScalarCastsTest {
    private static final int ROWS = Integer.getInteger("tarn.kernel.rows", 200);
    private static final ZoneId ZONE = ZoneId.of("America/New_York");

    private static final List<Type> NUMBERS = List.of(
            Scalar.BOOLEAN,
            Scalar.TINYINT,
            Scalar.INTEGER,
            Scalar.BIGINT,
            Scalar.FLOAT,
            Scalar.DOUBLE,
            new Type.Decimal(7, 2),
            new Type.Decimal(18, 0),
            new Type.Decimal(18, 18),
            new Type.Decimal(30, 4),
            new Type.Decimal(38, 20));

    private static final List<Type> TIMES = List.of(
            Scalar.DATE,
            Scalar.TIME,
            new Type.Timestamp(0, false),
            new Type.Timestamp(3, true),
            Type.Timestamp.PLAIN,
            Type.Timestamp.ZONED,
            new Type.Timestamp(7, false),
            Type.Timestamp.ZONED_NANOS);

    private final Random random = new Random(1);

    @Test
    void betweenNumbersAndBetweenTimes() {
        for (List<Type> kind : List.of(NUMBERS, TIMES)) {
            for (Type from : kind) {
                check(from, Scalar.VARCHAR, () -> value(from, true));
                for (Type to : kind) {
                    // One extreme value sends its whole batch the general way.
                    check(from, to, () -> value(from, true));
                    check(from, to, () -> value(from, false));
                }
            }
        }
    }

    @Test
    void fromText() {
        for (List<Type> kind : List.of(NUMBERS, TIMES)) {
            for (Type to : kind) {
                for (Type written : kind) {
                    check(
                            Scalar.VARCHAR,
                            to,
                            () -> Bytes.utf8(KernelRuns.mutated(
                                    ValueText.format(value(written, false), written, ZONE),
                                    "01234599..--+:_/  eeETZxbn首",
                                    random)));
                }
            }
        }
    }

    @Test
    void digitsAreRoundedAsTheJdkRoundsThem() {
        for (Type to : NUMBERS) {
            check(Scalar.VARCHAR, to, () -> Bytes.utf8(digits()));
        }
        for (Type to : List.of(Scalar.FLOAT, Scalar.DOUBLE)) {
            check(Scalar.VARCHAR, to, () -> Bytes.utf8(nearTie(to)));
        }
    }

    @Test
    void nestedValues() {
        Type numbers = new Type.ArrayOf(Scalar.INTEGER);
        Type texts = new Type.ArrayOf(Scalar.VARCHAR);
        List<Type> types = List.of(
                numbers,
                texts,
                new Type.ArrayOf(Scalar.TINYINT),
                new Type.ArrayOf(Scalar.DOUBLE),
                new Type.ArrayOf(Type.Timestamp.ZONED),
                new Type.ArrayOf(Scalar.DATE),
                new Type.ArrayOf(numbers),
                new Type.ArrayOf(texts),
                new Type.MapOf(Scalar.VARCHAR, Scalar.VARCHAR),
                new Type.MapOf(Scalar.VARCHAR, Scalar.INTEGER),
                new Type.MapOf(Scalar.INTEGER, Scalar.VARBINARY),
                new Type.RowOf(List.of(new Field("a", Scalar.BIGINT), new Field("b", texts))),
                new Type.RowOf(
                        List.of(new Field("c", Scalar.TIME), new Field("b", numbers), new Field("a", Scalar.TINYINT))));
        for (Type from : types) {
            check(from, Scalar.VARCHAR, () -> value(from, true));
            types.forEach(to -> check(from, to, () -> value(from, false)));
        }
    }

    @Test
    void anElementThatFailsIsShownInItsWholeValue() {
        Type from = new Type.ArrayOf(Scalar.INTEGER);
        Type to = new Type.ArrayOf(Scalar.TINYINT);
        List<List<?>> rows = List.of(List.of(List.of(1L)), List.of(List.of(2L, 300L)));
        assertThatThrownBy(() -> KernelRuns.run(arena -> Casts.kernel(from, to, false, ZONE), List.of(from), to, rows))
                .hasMessageContaining("'[2, 300]'");
    }

    @Test
    void binariesAndIntervals() {
        check(Scalar.VARBINARY, Scalar.VARCHAR, this::text);
        check(Scalar.VARCHAR, Scalar.VARBINARY, this::text);
        check(Scalar.INTERVAL_DAY_TIME, Scalar.VARCHAR, () -> anyLong(random));
        check(Scalar.INTERVAL_DAY_TIME, Scalar.VARCHAR, () -> random.nextInt(-5, 6) * 12 * Ticks.MICROS_PER_HOUR);
    }

    @Test
    void theDigitsOfEveryExponent() {
        for (Type type : List.of(Scalar.FLOAT, Scalar.DOUBLE)) {
            for (int bits : new int[] {0, 2, 12, 52}) {
                Supplier<Object> values = () -> Arithmetic.narrow(
                        Math.scalb((double) (1L << bits | random.nextLong(1L << bits)), random.nextInt(-75, 70) - bits),
                        type);
                check(type, Scalar.VARCHAR, values);
                check(type, new Type.Decimal(18, 7), values);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "0x1p-44, 5.684341886080802e-14",
        "2e23, 2e+23",
        "4.9e-324, 5e-324",
        "1e-323, 1e-323",
        "0.0001, 0.0001",
        "100, 100.0",
        "1e15, 1000000000000000.0"
    })
    void aDoubleHasItsFewestDigits(double value, String text) {
        assertThat(NumberText.formatFloating(value, Scalar.DOUBLE)).isEqualTo(text);
    }

    private void check(Type from, Type to, Supplier<Object> values) {
        if (!from.equals(to) && Coercion.isCastable(from, to)) {
            List<List<Object>> rows =
                    Stream.generate(values).limit(ROWS).map(List::of).toList();
            KernelRuns.assertEach(
                    from + " to " + to,
                    rows,
                    KernelRuns.run(arena -> Casts.kernel(from, to, true, ZONE), List.of(from), to, rows),
                    row -> Conversions.tryConvert(row.get(0), from, to, ZONE));
        }
    }

    private String digits() {
        List<String> digits = List.of("0", "00", "1", "4", "5", "7", "9", "99");
        return Calls.text(random, List.of("-", "+", " "), 1)
                + Calls.text(random, digits, 12)
                + Calls.text(random, List.of("."), 1)
                + Calls.text(random, digits, 12)
                + (random.nextBoolean() ? "" : "e" + random.nextInt(-400, 400) / random.nextInt(1, 40));
    }

    /** Returns the leading digits of the midpoint between two neighbouring numbers. */
    private String nearTie(Type type) {
        int bits = type == Scalar.FLOAT ? 24 : 53;
        BigDecimal midpoint = new BigDecimal(1L << bits | random.nextLong(1L << bits) | 1)
                .multiply(new BigDecimal(Math.scalb(1.0, random.nextInt(-12, 64) - bits)));
        return midpoint.round(new MathContext(random.nextInt(6, 24))).toString();
    }

    private Bytes text() {
        String text = Calls.text(
                random,
                List.of("1", "7", "a", "NuLl", " ", "\t", "\u2003", "首", ",", "=", "'", "\"", "\\", "\\x4a"),
                3);
        return random.nextInt(20) == 0 ? Calls.damage(random, text) : Bytes.utf8(text);
    }

    private List<Object> nested(Type type, boolean extreme) {
        int size = type instanceof Type.RowOf row ? row.fields().size() : random.nextInt(12);
        return IntStream.range(0, size)
                .mapToObj(i -> type instanceof Type.MapOf map
                        ? Arrays.asList(value(map.key(), extreme), item(map.value(), extreme))
                        : item(Conversions.itemType(type, i), extreme))
                .toList();
    }

    private Object item(Type type, boolean extreme) {
        return random.nextInt(6) == 0 ? null : value(type, extreme);
    }

    private Object value(Type type, boolean extreme) {
        if (type.isNested()) {
            return nested(type, extreme);
        }
        if (type.layout() == Layout.BYTES) {
            return text();
        }
        if (type.layout() == Layout.DOUBLE) {
            double value = extreme && random.nextBoolean()
                    ? Double.longBitsToDouble(random.nextLong())
                    : anyLong(random) / Math.pow(10, random.nextInt(20));
            return Arithmetic.narrow(value, type);
        }
        if (type.layout() == Layout.INT128) {
            return BigInteger.valueOf(anyLong(random)).shiftLeft(extreme ? random.nextInt(30) : 0);
        }
        if (type instanceof Type.Timestamp timestamp) {
            long step = Numbers.powerOfTen((timestamp.countsNanos() ? 9 : 6) - timestamp.precision());
            long usual = random.nextLong(-3_000_000_000L, 5_000_000_000L) * timestamp.ticksPerSecond()
                    + random.nextInt(1_000_000);
            return (extreme ? anyLong(random) : usual) / step * step;
        }
        if (type == Scalar.TIME) {
            return random.nextLong(86_400_000_000_000L);
        }
        if (type == Scalar.BOOLEAN) {
            return random.nextLong(2);
        }
        return anyLong(random)
                % (extreme ? Numbers.max(type) : Math.min(Numbers.max(type), random.nextInt(1, 100_000)));
    }
}
