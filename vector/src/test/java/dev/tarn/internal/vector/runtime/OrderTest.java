package dev.tarn.internal.vector.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.vector.data.type.Values;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.JoinKey;
import dev.tarn.internal.vector.plan.JoinKind;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.table.Shortcut;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OrderTest {
    private static final List<SortKey> KEYS = List.of(
            new SortKey(Harness.NUMBER, true, true),
            new SortKey(Harness.KEY, false, false),
            new SortKey(Harness.ID, true, false));
    private static final Comparator<List<Object>> ORDER = Comparator.<List<Object>, Object>comparing(
                    row -> row.get(Harness.NUMBER), Comparator.nullsFirst((a, b) -> Values.compare(b, a)))
            .thenComparing(row -> row.get(Harness.KEY), Comparator.nullsLast(Values::compare))
            .thenComparing(row -> -(Long) row.get(Harness.ID));

    @ParameterizedTest
    @CsvSource({"0, 1073741824, false", "4097, 1073741824, false", "70000, 1073741824, false", "150000, 3145728, true"})
    void sorts(int size, long memory, boolean spills) {
        ListTable table = Harness.table(new Random(size), size, 100);
        Harness.Outcome outcome = Harness.run(new Plan.Sort(Harness.scan(0), KEYS), memory, table);
        assertThat(outcome.spilled()).isEqualTo(spills);
        assertThat(outcome.rows().equals(table.rows().stream().sorted(ORDER).toList()))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({"1073741824", "3145728"})
    void mergesRunsThatTakeTurnsInLongStretches(long memory) {
        Random random = new Random(memory);
        ListTable table = Harness.table(random, 70_000, 100);
        List<List<Object>> sorted = table.rows().stream().sorted(ORDER).toList();
        List<List<List<Object>>> stretches = new ArrayList<>();
        for (int from = 0; from < sorted.size(); ) {
            int to = Math.min(sorted.size(), from + 1 + random.nextInt(1 << random.nextInt(14)));
            stretches.add(sorted.subList(from, to));
            from = to;
        }
        Collections.shuffle(stretches, random);
        ListTable shuffled = new ListTable(
                table.fields(), stretches.stream().flatMap(List::stream).toList(), table.batchRows());

        assertThat(Harness.run(new Plan.Sort(Harness.scan(0), KEYS), memory, shuffled)
                        .rows()
                        .equals(sorted))
                .isTrue();
    }

    @ParameterizedTest
    @CsvSource({"33000, 1073741824", "69990, 1073741824", "41234, 3145728"})
    void aLargeOffsetIsAPieceOfTheSort(int offset, long memory) {
        ListTable table = Harness.table(new Random(offset), 70_000, 100);
        // Rows tie on these keys, so only the keys are certain.
        Plan sorted = new Plan.Sort(Harness.scan(0), KEYS.subList(0, 2));
        Plan plan = new Plan.Limit(sorted, Harness.bigint(offset), Harness.bigint(500));
        Function<List<Object>, List<Object>> keys = row -> row.subList(Harness.KEY, Harness.NUMBER + 1);
        List<List<Object>> expected = table.rows().stream()
                .sorted(ORDER)
                .skip(offset)
                .limit(500)
                .map(keys)
                .toList();

        for (Set<Shortcut> shortcuts : List.of(Shortcut.all(), EnumSet.noneOf(Shortcut.class))) {
            assertThat(Harness.run(Harness.query(plan, shortcuts, table), memory).rows().stream()
                            .map(keys))
                    .isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "0, 0",
        "0, 1",
        "40, 20",
        "0, 1000",
        "1500, 2000",
        "8990, 20",
        "9500, 5",
        "1, 40000",
        "8990, 40000",
        "9500, 40000"
    })
    void aTopNIsAPieceOfTheSort(int offset, int count) {
        ListTable table = Harness.table(new Random(count), 9000, 100);
        Plan joined = new Plan.Join(
                JoinKind.SEMI,
                Harness.scan(0),
                Harness.scan(0),
                List.of(new JoinKey(Harness.ID, Harness.ID, false)),
                Expr.Literal.TRUE);
        Plan plan = new Plan.Limit(new Plan.Sort(joined, KEYS), Harness.bigint(offset), Harness.bigint(count));
        for (Set<Shortcut> shortcuts : List.of(Shortcut.all(), EnumSet.noneOf(Shortcut.class))) {
            assertThat(Harness.run(Harness.query(plan, shortcuts, table), Harness.ROOMY)
                            .rows())
                    .isEqualTo(table.rows().stream()
                            .sorted(ORDER)
                            .skip(offset)
                            .limit(count)
                            .toList());
        }
    }
}
