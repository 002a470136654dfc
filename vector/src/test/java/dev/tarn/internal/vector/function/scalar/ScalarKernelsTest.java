package dev.tarn.internal.vector.function.scalar;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DOUBLE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static dev.tarn.internal.vector.testing.KernelRuns.anyLong;

import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Numbers;
import dev.tarn.internal.vector.testing.KernelRuns;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The kernels of numbers, arrays and maps agree with the JDK's classes for them. */
class ScalarKernelsTest {
    private static final int ROWS = Integer.getInteger("tarn.kernel.rows", 300);

    private final Random random = new Random(1);

    @Test
    void inverseSinesToTheBit() {
        List<List<Object>> rows =
                rows(20 * ROWS, () -> random.nextDouble(-1.01, 1.01) / (random.nextInt(4) == 0 ? anyLong(random) : 1));
        check("asin", List.of(DOUBLE), rows, row -> StrictMath.asin((Double) row.get(0)));
        check("acos", List.of(DOUBLE), rows, row -> StrictMath.acos((Double) row.get(0)));
    }

    @Test
    void integers() {
        List<List<Object>> rows = rows(ROWS, () -> anyLong(random), () -> anyLong(random));
        List<Type> types = List.of(BIGINT, BIGINT);
        check(
                "gcd",
                types,
                rows,
                row -> BigInteger.valueOf((Long) row.get(0))
                        .gcd(BigInteger.valueOf((Long) row.get(1)))
                        .longValue());
        check("greatest", types, rows, row -> Math.max((Long) row.get(0), (Long) row.get(1)));
        check("least", types, rows, row -> Math.min((Long) row.get(0), (Long) row.get(1)));
    }

    @ParameterizedTest
    @CsvSource({"round, HALF_UP", "round_even, HALF_EVEN", "trunc, DOWN"})
    void roundingDecimals(String name, RoundingMode mode) {
        for (Type type : List.of(new Type.Decimal(18, 3), new Type.Decimal(38, 3))) {
            Supplier<Object> value = () -> type.layout() == Layout.LONG
                    ? (Object) (anyLong(random) / 500 * 5)
                    : BigInteger.valueOf(anyLong(random)).shiftLeft(random.nextInt(3));
            check(
                    name,
                    List.of(type, BIGINT),
                    rows(ROWS, value, () -> random.nextLong(-20, 5)),
                    row -> Numbers.checked(
                            Numbers.toBigDecimal(row.get(0), type).setScale(((Long) row.get(1)).intValue(), mode),
                            type));
            check(
                    "abs",
                    List.of(type),
                    rows(ROWS, value),
                    row -> Numbers.checked(
                            Numbers.toBigDecimal(row.get(0), type).abs(), type));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void arraysShortAndLong(boolean ofText) {
        Type element = ofText ? VARCHAR : BIGINT;
        Type type = new Type.ArrayOf(element);
        Supplier<Object> value = () -> random.nextInt(9) == 0
                ? null
                : ofText
                        ? Bytes.utf8("é".repeat(random.nextInt(3)) + random.nextInt(20))
                        : (Object) random.nextLong(-30, 30);
        Comparator<Object> order =
                ofText ? Comparator.comparing(Object::toString) : Comparator.comparing(Long.class::cast);
        List<List<Object>> one = rows(ROWS, () -> array(value));
        check(
                "array_sort",
                List.of(type),
                one,
                row -> all(row, 0).sorted(Comparator.nullsLast(order)).toList());
        check(
                "array_reverse_sort",
                List.of(type),
                one,
                row -> all(row, 0)
                        .sorted(Comparator.nullsLast(order.reversed()))
                        .toList());
        check(
                "array_distinct",
                List.of(type),
                one,
                row -> present(row, 0).distinct().toList());
        check("array_min", List.of(type), one, row -> present(row, 0).min(order).orElse(null));
        check("array_max", List.of(type), one, row -> present(row, 0).max(order).orElse(null));
        check("array_reverse", List.of(type), one, row -> {
            List<Object> reversed = new ArrayList<>(list(row, 0));
            Collections.reverse(reversed);
            return reversed;
        });
        List<List<Object>> two = rows(ROWS, () -> array(value), () -> array(value));
        check(
                "array_intersect",
                List.of(type, type),
                two,
                row -> present(row, 0).distinct().filter(list(row, 1)::contains).toList());
        check(
                "array_has_any",
                List.of(type, type),
                two,
                row -> truth(present(row, 0).anyMatch(list(row, 1)::contains)));
        check(
                "array_has_all",
                List.of(type, type),
                two,
                row -> truth(present(row, 1).allMatch(list(row, 0)::contains)));
        check(
                "arrays_overlap",
                List.of(type, type),
                two,
                row -> truth(all(row, 0).anyMatch(list(row, 1)::contains)));
        check(
                "array_contains_all",
                List.of(type, type),
                two,
                row -> truth(all(row, 1).allMatch(list(row, 0)::contains)));
        check(
                "array_remove",
                List.of(type, element),
                rows(ROWS, () -> array(value), value),
                row -> all(row, 0)
                        .filter(item -> !Objects.equals(item, row.get(1)))
                        .toList());
        check(
                "flatten",
                List.of(new Type.ArrayOf(type)),
                two.stream().map(List::<Object>of).toList(),
                row -> all(row, 0).flatMap(inner -> ((List<?>) inner).stream()).toList());
    }

    @Test
    void totalsAndJoins() {
        check(
                "array_sum",
                List.of(new Type.ArrayOf(BIGINT)),
                rows(ROWS, () -> array(random::nextLong)),
                row -> all(row, 0)
                        .map(term -> BigInteger.valueOf((Long) term))
                        .reduce(BigInteger::add)
                        .orElse(null));
        Supplier<Object> text = () -> Bytes.utf8("日x".repeat(random.nextInt(6)));
        check(
                "array_join",
                List.of(new Type.ArrayOf(VARCHAR), VARCHAR),
                rows(ROWS, () -> array(() -> random.nextBoolean() ? null : text.get()), text),
                row -> Bytes.utf8(present(row, 0)
                        .map(Object::toString)
                        .collect(Collectors.joining(row.get(1).toString()))));
    }

    @Test
    void maps() {
        Type type = new Type.MapOf(BIGINT, BIGINT);
        Supplier<Object> map = () -> array(() -> random.nextLong(40)).stream()
                .distinct()
                .map(key -> List.of(key, random.nextLong()))
                .toList();
        check(
                "map_values",
                List.of(type),
                rows(ROWS, map),
                row -> all(row, 0).map(entry -> ((List<?>) entry).get(1)).toList());
        check("map_concat", List.of(type, type), rows(ROWS, map, map), row -> {
            Map<Object, Object> entries = new LinkedHashMap<>();
            Stream.concat(all(row, 0), all(row, 1)).forEach(entry -> entries.put(((List<?>) entry).get(0), entry));
            return List.copyOf(entries.values());
        });
    }

    private static void check(String name, List<Type> types, List<List<Object>> rows, Function<List<?>, Object> model) {
        KernelRuns.check(name, types, ZoneOffset.UTC, rows, model);
    }

    private static List<List<Object>> rows(int count, Supplier<?>... arguments) {
        return Stream.generate(
                        () -> Stream.of(arguments).<Object>map(Supplier::get).toList())
                .limit(count)
                .toList();
    }

    private List<Object> array(Supplier<Object> element) {
        return Stream.generate(element)
                .limit(random.nextInt(random.nextBoolean() ? 4 : 70))
                .toList();
    }

    private static List<?> list(List<?> row, int argument) {
        return (List<?>) row.get(argument);
    }

    private static Stream<Object> all(List<?> row, int argument) {
        return list(row, argument).stream().map(Object.class::cast);
    }

    private static Stream<Object> present(List<?> row, int argument) {
        return all(row, argument).filter(Objects::nonNull);
    }

    private static long truth(boolean value) {
        return value ? 1 : 0;
    }
}
