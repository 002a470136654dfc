package dev.tarn.internal.vector.runtime;

import static dev.tarn.internal.vector.runtime.Harness.KEY;
import static dev.tarn.internal.vector.runtime.Harness.NUMBER;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.JoinKey;
import dev.tarn.internal.vector.plan.JoinKind;
import dev.tarn.internal.vector.plan.Plan;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every kind of join against its definition. */
class JoinTest {
    private static final int WIDTH = Harness.FIELDS.size();
    private static final List<Object> NULLS = Collections.nCopies(WIDTH, null);
    private static final Expr LESS = new Expr.Compare(Comparison.LESS, Harness.number(0), Harness.number(WIDTH));

    @ParameterizedTest
    @EnumSource(value = JoinKind.class, mode = EnumSource.Mode.EXCLUDE, names = "SINGLE")
    void followsItsDefinition(JoinKind kind) {
        for (int seed = 0; seed < 24; seed++) {
            Random random = new Random(seed);
            List<Integer> sizes = List.of(0, 1, 40, 300);
            int keys = List.of(2, 60).get(random.nextInt(2));
            check(
                    kind,
                    Harness.table(random, sizes.get(random.nextInt(4)), keys),
                    Harness.table(random, sizes.get(random.nextInt(4)), keys),
                    random.nextBoolean(),
                    random.nextBoolean(),
                    Harness.ROOMY);
        }
    }

    @Tag("slow")
    @ParameterizedTest
    @EnumSource(names = {"FULL", "RIGHT_SEMI", "MARK"})
    void spills(JoinKind kind) {
        Random random = new Random(1);
        assertThat(check(
                                kind,
                                Harness.table(random, Harness.MANY / 2, 90_000),
                                Harness.table(random, Harness.MANY, 90_000),
                                false,
                                true,
                                Harness.TIGHT)
                        .spilled())
                .isTrue();
    }

    @Test
    void aNullAmongSpilledCandidatesMakesEveryMissUnknown() {
        Random random = new Random(2);
        ListTable probe = Harness.table(random, 300, 200_000);
        ListTable build = Harness.table(random, Harness.MANY, 200_000);
        Expr in = new Expr.Compare(
                Comparison.EQUAL,
                new Expr.ColumnRef(KEY, Type.Scalar.VARCHAR),
                new Expr.ColumnRef(WIDTH + KEY, Type.Scalar.VARCHAR));
        Harness.Outcome outcome = Harness.run(
                new Plan.Join(JoinKind.MARK, Harness.scan(0), Harness.scan(1), List.of(), Expr.Literal.TRUE, in),
                Harness.TIGHT,
                probe,
                build);
        Set<Object> keys =
                new HashSet<>(build.rows().stream().map(row -> row.get(KEY)).toList());
        assertThat(outcome.spilled()).isTrue();
        Harness.assertSameRows(
                outcome.rows(),
                probe.rows().stream()
                        .map(row -> Harness.concat(
                                row,
                                Collections.singletonList(
                                        row.get(KEY) != null && keys.contains(row.get(KEY)) ? 1L : null)))
                        .toList());
    }

    @Test
    void aScalarSubqueryMayNotMatchTwice() {
        ListTable table = Harness.table(new Random(3), 50, 2);
        Plan plan = new Plan.Join(
                JoinKind.SINGLE,
                Harness.scan(0),
                Harness.scan(0),
                List.of(new JoinKey(KEY, KEY, false)),
                Expr.Literal.TRUE);
        assertThatThrownBy(() -> Harness.run(plan, Harness.ROOMY, table)).hasMessageContaining("more than one row");
    }

    private static Harness.Outcome check(
            JoinKind kind, ListTable probe, ListTable build, boolean nullsMatch, boolean less, long memory) {
        boolean lessIsMark = less && kind == JoinKind.MARK;
        Plan plan = new Plan.Join(
                kind,
                Harness.scan(0),
                Harness.scan(1),
                List.of(new JoinKey(KEY, KEY, nullsMatch)),
                less && !lessIsMark ? LESS : Expr.Literal.TRUE,
                lessIsMark ? LESS : Expr.Literal.TRUE);
        Map<Object, List<List<Object>>> byKey = new HashMap<>();
        build.rows().stream()
                .filter(row -> nullsMatch || row.get(KEY) != null)
                .forEach(row -> byKey.computeIfAbsent(row.get(KEY), key -> new ArrayList<>())
                        .add(row));
        List<List<Object>> expected = new ArrayList<>();
        Set<List<Object>> matched = new HashSet<>();
        for (List<Object> left : probe.rows()) {
            List<List<Object>> equal = byKey.getOrDefault(left.get(KEY), List.of());
            List<List<Object>> matches = equal.stream()
                    .filter(right -> !less
                            || (left.get(NUMBER) instanceof Long a && right.get(NUMBER) instanceof Long b && a < b))
                    .toList();
            matched.addAll(matches);
            if (kind == JoinKind.MARK) {
                boolean unknown =
                        less && equal.stream().anyMatch(right -> left.get(NUMBER) == null || right.get(NUMBER) == null);
                expected.add(Harness.concat(
                        left,
                        Collections.singletonList(!matches.isEmpty() ? (Object) 1L : unknown ? null : (Object) 0L)));
            } else if (kind == (matches.isEmpty() ? JoinKind.ANTI : JoinKind.SEMI)) {
                expected.add(left);
            } else if (kind.returnsProbe() && kind.returnsBuild()) {
                (matches.isEmpty() && kind.keepsUnmatchedProbe() ? List.of(NULLS) : matches)
                        .forEach(right -> expected.add(Harness.concat(left, right)));
            }
        }
        for (List<Object> right : build.rows()) {
            if (matched.contains(right) ? kind == JoinKind.RIGHT_SEMI : kind.keepsUnmatchedBuild()) {
                expected.add(kind.returnsProbe() ? Harness.concat(NULLS, right) : right);
            }
        }
        Harness.Outcome outcome = Harness.run(plan, memory, probe, build);
        Harness.assertSameRows(outcome.rows(), expected);
        return outcome;
    }
}
