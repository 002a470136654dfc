package dev.tarn.internal.vector.function.aggregate;

import static dev.tarn.internal.vector.data.type.Type.Scalar.BIGINT;
import static dev.tarn.internal.vector.data.type.Type.Scalar.DOUBLE;
import static dev.tarn.internal.vector.data.type.Type.Scalar.VARCHAR;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Values;
import dev.tarn.internal.vector.function.aggregate.state.Accumulator;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.SortKey;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Groups of many sizes go into two accumulators, which are merged into a third. The results are those of plain Java. */
class AccumulatorTest {
    private static final int[] SIZES = {1, 2, 3, 4, 5, 24, 25, 26, 100, 1024, 1025, 2049, 9000};

    private final Random random = new Random(7);
    private final MemoryBudget budget = new MemoryBudget(256 << 20);
    private final Arena arena = budget.newArena();

    @AfterEach
    void close() {
        arena.close();
        budget.close();
    }

    @Test
    void percentilesAreThoseOfASortedList() {
        List<Double> fractions = List.of(1.0, 0.5, 0.0, 0.125, 0.5, 0.9921875);
        Map<Supplier<Object>, Type> kinds = new LinkedHashMap<>();
        kinds.put(random::nextLong, BIGINT);
        kinds.put(() -> random.nextLong() >> random.nextInt(64), BIGINT);
        kinds.put(() -> (long) random.nextInt(3), BIGINT);
        kinds.put(() -> Math.pow(random.nextGaussian(), 7), DOUBLE);
        kinds.put(this::text, VARCHAR);
        kinds.forEach((values, type) -> assertAgrees(
                "quantile_disc",
                List.of(type, new Type.ArrayOf(DOUBLE)),
                List.of(),
                group -> List.of(values.get(), fractions),
                rows -> {
                    List<Object> sorted =
                            column(rows, 0).sorted(Values::compare).toList();
                    return fractions.stream()
                            .map(share -> sorted.get(Math.max(0, (int) Math.ceil(share * sorted.size()) - 1)))
                            .toList();
                }));
    }

    @Test
    void sumsAreExactAtEveryMagnitude() {
        for (int bits : new int[] {3, 41, 42, 43, 63}) {
            for (long sign : new long[] {0, -1}) {
                assertAgrees(
                        "sum",
                        List.of(BIGINT),
                        List.of(),
                        group -> List.of(((1L << bits) - 1 - random.nextInt(2)) ^ sign),
                        rows -> column(rows, 0)
                                .map(value -> BigInteger.valueOf((Long) value))
                                .reduce(BigInteger.ZERO, BigInteger::add));
            }
        }
    }

    @Test
    void textsAreJoinedByEachGroupsSeparator() {
        assertAgrees(
                "string_agg",
                List.of(VARCHAR, VARCHAR),
                List.of(),
                group -> List.of(text(), Bytes.utf8("→".repeat(group % 5 * group))),
                rows -> Bytes.utf8(column(rows, 0)
                        .map(Object::toString)
                        .collect(Collectors.joining(rows.get(0).get(1).toString()))));
    }

    @Test
    void aSeparatorThatVariesWithinAGroupIsRefused() {
        assertThatThrownBy(() -> results(
                        "string_agg", List.of(VARCHAR, VARCHAR), List.of(), groups(group -> List.of(text(), text()))))
                .hasMessageContaining("must be the same in all rows");
    }

    @Test
    void theModeIsTheFirstOfTheMostFrequent() {
        assertAgrees(
                "mode", List.of(BIGINT), List.of(), group -> List.of((long) random.nextInt(SIZES[group])), rows -> {
                    Map<Object, Integer> counts = new LinkedHashMap<>();
                    column(rows, 0).forEach(value -> counts.merge(value, 1, Integer::sum));
                    return Collections.max(counts.entrySet(), Map.Entry.comparingByValue())
                            .getKey();
                });
    }

    @Test
    void rowsThatTieStayInTheOrderTheyCame() {
        for (int round = 0; round < 4; round++) {
            boolean descending = round % 2 == 0;
            boolean byText = round < 2;
            Comparator<Object> rising = Values::compare;
            Comparator<List<Object>> order = Comparator.comparing(
                    row -> row.get(1), Comparator.nullsLast(descending ? rising.reversed() : rising));
            Map<String, Function<List<Object>, Object>> functions = new TreeMap<>(Map.of(
                    "array_agg", sorted -> sorted,
                    "first", sorted -> sorted.get(0),
                    "last", sorted -> sorted.get(sorted.size() - 1)));
            functions.forEach((function, result) -> assertAgrees(
                    function,
                    List.of(BIGINT, byText ? VARCHAR : DOUBLE),
                    List.of(new SortKey(1, descending, false)),
                    group -> Arrays.asList(
                            orNull(random.nextLong()),
                            byText ? orNull(text()) : (Object) (random.nextInt(-300, 300) * 0.1)),
                    rows -> result.apply(
                            column(rows.stream().sorted(order).toList(), 0).toList())));
        }
    }

    @Test
    void distinctValuesAreEstimatedAlikeInAnyOrder() {
        List<List<List<Object>>> groups = IntStream.of(1, 3, 4, 700, 1536, 1537, 3000, 20_000, 60_000)
                .mapToObj(size -> LongStream.range(0, size + size / 2)
                        .mapToObj(i -> List.<Object>of(i % size))
                        .collect(Collectors.toList()))
                .toList();
        List<Object> estimates = results("approx_count_distinct", List.of(BIGINT), List.of(), groups);
        groups.forEach(rows -> Collections.shuffle(rows, random));

        assertThat(results("approx_count_distinct", List.of(BIGINT), List.of(), groups))
                .isEqualTo(estimates);
        for (int group = 0; group < groups.size(); group++) {
            long exact = groups.get(group).stream().distinct().count();
            assertThat((Long) estimates.get(group)).isCloseTo(exact, withinPercentage(exact <= 1536 ? 0.1 : 2.5));
        }
    }

    private Object text() {
        return Bytes.utf8("https://é".repeat(random.nextInt(4)) + "x".repeat(random.nextInt(12)));
    }

    private Object orNull(Object value) {
        return random.nextInt(10) == 0 ? null : value;
    }

    private static Stream<Object> column(List<List<Object>> rows, int column) {
        return rows.stream().map(row -> row.get(column));
    }

    private static List<List<List<Object>>> groups(IntFunction<List<Object>> rowOfGroup) {
        return IntStream.range(0, SIZES.length)
                .mapToObj(group -> Stream.generate(() -> rowOfGroup.apply(group))
                        .limit(SIZES[group])
                        .toList())
                .toList();
    }

    private void assertAgrees(
            String function,
            List<Type> types,
            List<SortKey> order,
            IntFunction<List<Object>> rowOfGroup,
            Function<List<List<Object>>, Object> expected) {
        List<List<List<Object>>> groups = groups(rowOfGroup);
        assertThat(results(function, types, order, groups))
                .as(function)
                .isEqualTo(groups.stream().map(expected).toList());
    }

    private List<Object> results(
            String function, List<Type> types, List<SortKey> order, List<List<List<Object>>> groups) {
        List<Type> arguments = types.subList(0, types.size() - order.size());
        Type result = Aggregates.resolve(function, arguments).result();
        AggregateCall call = new AggregateCall(
                function,
                IntStream.range(0, arguments.size()).boxed().toList(),
                false,
                OptionalInt.empty(),
                order,
                result);
        Accumulator merged = Aggregates.create(call, types, arena);
        merged.ensureGroups(groups.size());
        for (int half = 0; half < 2; half++) {
            Accumulator part = Aggregates.create(call, types, arena);
            part.ensureGroups(groups.size());
            addHalf(half, groups, types, part);
            merged.merge(part, Column.allRows(), Column.allRows(), groups.size());
        }
        Vector out = Vector.create(result, arena);
        merged.finish(0, groups.size(), out);
        return IntStream.range(0, groups.size()).mapToObj(out::getValue).toList();
    }

    /** The groups take turns, so that their rows lie among each other's. */
    private void addHalf(int half, List<List<List<Object>>> groups, List<Type> types, Accumulator into) {
        int longest = groups.stream().mapToInt(List::size).max().orElseThrow();
        List<Vector> columns = Vector.createAll(types, arena);
        int[] numbers = new int[Batch.MAX_ROWS];
        for (int turn = 0; turn < longest; turn++) {
            for (int group = 0; group < groups.size(); group++) {
                List<List<Object>> rows = groups.get(group);
                if (turn < rows.size() && 2 * turn / rows.size() == half) {
                    numbers[columns.get(0).size()] = group;
                    for (int column = 0; column < types.size(); column++) {
                        columns.get(column).appendValue(rows.get(turn).get(column));
                    }
                }
            }
            if (columns.get(0).size() > Batch.MAX_ROWS - groups.size() || turn == longest - 1) {
                into.add(Batch.flat(columns, columns.get(0).size()), numbers);
                columns.forEach(Vector::clear);
            }
        }
    }
}
