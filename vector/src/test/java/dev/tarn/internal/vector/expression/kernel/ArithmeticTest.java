package dev.tarn.internal.vector.expression.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.Casts;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The loops over wide decimals give what {@link BigDecimal} does, on values near every edge of a word and of a type. */
class ArithmeticTest {
    private static final int ROUNDS = 4000;
    private static final Type.Decimal WHOLE = new Type.Decimal(38, 0);
    private static final String OVERFLOW = "overflow";

    private final Random random = new Random(16);
    private final MemoryBudget budget = new MemoryBudget(256 << 20);
    private final Arena arena = budget.newArena();

    @AfterEach
    void close() {
        arena.close();
        budget.close();
    }

    @Test
    void operatorsAgreeWithBigInteger() {
        for (int round = 0; round < ROUNDS; round++) {
            BigInteger a = value();
            BigInteger b = value();
            assertGives(Arithmetic.add(WHOLE, false), a.add(b), a, b);
            assertGives(Arithmetic.add(WHOLE, true), a.subtract(b), a, b);
            assertGives(Arithmetic.multiply(WHOLE), a.multiply(b), a, b);
            assertGives(WideDecimals.negate(), a.negate(), a);
            if (b.signum() != 0) {
                assertGives(WideDecimals.divide(false), a.divide(b), a, b);
                assertGives(WideDecimals.divide(true), a.remainder(b), a, b);
            }
        }
    }

    @Test
    void castsAgreeWithBigDecimal() {
        for (int round = 0; round < 2 * ROUNDS; round++) {
            BigInteger unscaled = value();
            Type.Decimal from = new Type.Decimal(38, random.nextInt(random.nextBoolean() ? 5 : 39));
            BigDecimal value = new BigDecimal(unscaled, from.scale());
            int precision = 1 + random.nextInt(38);
            Type to = round % 5 == 0 ? Type.Scalar.BIGINT : new Type.Decimal(precision, random.nextInt(precision + 1));

            assertThat(run(Casts.kernel(from, to, true, ZoneOffset.UTC), to, unscaled))
                    .as("%s to %s", value, to)
                    .isEqualTo(Numbers.fit(value, to));
            assertThat(run(WideDecimals.toDouble(from.scale()), Type.Scalar.DOUBLE, unscaled))
                    .as("%s", value)
                    .isEqualTo(Double.parseDouble(value.toString()));
        }
    }

    @Test
    void theRemainderOfDoublesIsJavas() {
        double[] edges = {0, -0.0, 0.1, 1, 3, 1e-320, 1e308, 0x1p52, Double.NaN, Double.NEGATIVE_INFINITY};
        DoubleSupplier values = () -> switch (random.nextInt(3)) {
            case 0 -> edges[random.nextInt(edges.length)];
            case 1 -> random.nextInt(-1000, 1000) * 0.1;
            default -> Math.scalb(random.nextGaussian(), random.nextInt(-40, 40));
        };
        for (int round = 0; round < 5 * ROUNDS; round++) {
            double a = values.getAsDouble();
            double b = values.getAsDouble();
            assertThat(Double.compare(Arithmetic.remainder(a, b), a % b))
                    .as("%s %% %s", a, b)
                    .isZero();
        }
    }

    private BigInteger value() {
        BigInteger magnitude = switch (random.nextInt(4)) {
            case 0 -> BigInteger.TWO.pow(random.nextInt(127)).add(BigInteger.valueOf(random.nextInt(-1, 2)));
            case 1 ->
                BigInteger.TEN
                        .pow(random.nextInt(39))
                        .shiftRight(random.nextInt(2))
                        .subtract(BigInteger.valueOf(random.nextInt(2)));
            default -> new BigInteger(random.nextInt(128), random);
        };
        magnitude = magnitude.mod(BigInteger.TEN.pow(38));
        return random.nextBoolean() ? magnitude : magnitude.negate();
    }

    private void assertGives(Kernel kernel, BigInteger expected, BigInteger... operands) {
        assertThat(run(kernel, WHOLE, operands))
                .as("%s", List.of(operands))
                .isEqualTo(new BigDecimal(expected).precision() > 38 ? OVERFLOW : expected);
    }

    private Object run(Kernel kernel, Type result, BigInteger... operands) {
        try (Arena memory = arena.newChild()) {
            List<Column> columns = new ArrayList<>();
            for (BigInteger operand : operands) {
                Vector values = Vector.create(WHOLE, memory);
                values.appendValue(operand);
                columns.add(Column.flat(values));
            }
            Vector out = Vector.create(result, memory);
            kernel.apply(columns, 1, out);
            return out.getValue(0);
        } catch (TarnException e) {
            assertThat(e).hasMessageStartingWith("Overflow");
            return OVERFLOW;
        }
    }
}
