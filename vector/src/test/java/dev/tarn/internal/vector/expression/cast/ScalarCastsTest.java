package dev.tarn.internal.vector.expression.cast;

import static dev.tarn.internal.vector.testing.KernelRuns.anyLong;
import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Type.Scalar;
import dev.tarn.internal.vector.expression.kernel.Arithmetic;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.testing.KernelRuns;
import java.math.BigInteger;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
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
                                    "01234599..--+:_ eTZxn首",
                                    random)));
                }
            }
        }
    }

    @Test
    void arraysOfNumbers() {
        Type integers = new Type.ArrayOf(Scalar.INTEGER);
        for (Type to : List.of(Scalar.VARCHAR, new Type.ArrayOf(Scalar.DOUBLE), new Type.ArrayOf(Scalar.VARCHAR))) {
            for (boolean nulls : List.of(false, true)) {
                check(
                        integers,
                        to,
                        () -> Stream.generate(
                                        () -> nulls && random.nextInt(4) == 0 ? null : value(Scalar.INTEGER, true))
                                .limit(random.nextInt(50))
                                .toList());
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

    private Object value(Type type, boolean extreme) {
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
