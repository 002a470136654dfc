package dev.tarn.internal.vector.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.plan.JoinKey;
import dev.tarn.internal.vector.plan.JoinKind;
import dev.tarn.internal.vector.plan.Plan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Joins on inequalities give the same rows by their index as by trying every pair. */
class RangeJoinTest {
    private static final int ID = 0;
    private static final int KEY = 1;
    private static final int LOW = 2;
    private static final int HIGH = 3;
    private static final int WIDTH = 4;
    private static final List<JoinKey> BY_KEY = List.of(new JoinKey(KEY, KEY, false));
    private static final List<Comparison> INEQUALITIES =
            List.of(Comparison.LESS, Comparison.LESS_OR_EQUAL, Comparison.GREATER, Comparison.GREATER_OR_EQUAL);
    private static final Map<Type, List<Object>> VALUES = Map.of(
            Type.Timestamp.PLAIN,
            List.of(Long.MIN_VALUE, -1L, 0L, 1L, 1_772_355_600_000_000L, 1_772_355_600_000_001L, Long.MAX_VALUE),
            Type.Scalar.DOUBLE,
            List.of(Double.NEGATIVE_INFINITY, -1.5, -0.0, 0.0, 1e-300, 2.0, Double.POSITIVE_INFINITY, Double.NaN),
            Type.Scalar.VARCHAR,
            Stream.of("", "2026-03-01", "2026-03-01 10:00", "2026-03-01 10:01", "2026-03-02", "z", "é")
                    .<Object>map(Bytes::utf8)
                    .toList());
    private static final List<Type> TYPES = List.of(Type.Timestamp.PLAIN, Type.Scalar.DOUBLE, Type.Scalar.VARCHAR);

    @ParameterizedTest
    @EnumSource(value = JoinKind.class, mode = EnumSource.Mode.EXCLUDE, names = "SINGLE")
    void givesTheRowsOfEveryPair(JoinKind kind) {
        int indexed = 0;
        for (int seed = 0; seed < 30; seed++) {
            Random random = new Random(seed * 31L + kind.name().hashCode());
            Type type = TYPES.get(seed % TYPES.size());
            ListTable probe = table(random, type, random.nextInt(1, 40));
            ListTable build = table(random, type, random.nextInt(100, 200));
            List<Expr> conjuncts = new ArrayList<>();
            for (int i = random.nextInt(3); i >= 0; i--) {
                conjuncts.add(inequality(random, type));
            }
            if (random.nextInt(3) == 0) {
                conjuncts.add(new Expr.Compare(Comparison.NOT_EQUAL, column(HIGH, type), column(WIDTH + LOW, type)));
            }
            List<JoinKey> keys =
                    random.nextBoolean() ? List.of() : List.of(new JoinKey(KEY, KEY, random.nextBoolean()));
            Plan plan = join(kind, probe, build, keys, Exprs.and(conjuncts));
            Harness.Outcome outcome = Harness.run(plan, Harness.ROOMY, probe, build);
            Harness.Outcome plain = Harness.run(Harness.query(plan, Set.of(), probe, build), Harness.ROOMY);
            Harness.assertSameRows(outcome.rows(), plain.rows());
            assertThat(plain.profile().detail()).doesNotContain("range index");
            indexed += outcome.profile().detail().contains("range index") ? 1 : 0;
        }
        assertThat(indexed).isGreaterThan(20);
    }

    @ParameterizedTest
    @EnumSource(names = {"FULL", "SEMI", "RIGHT_ANTI", "MARK"})
    void spillsWithOneKeyOrNone(JoinKind kind) {
        ListTable probe = intervals(3000, 41, 0);
        ListTable build = intervals(60_000, 2, 0);
        List<List<Object>> expected = Harness.run(
                        join(kind, probe, build, List.of(), within()), Harness.ROOMY, probe, build)
                .rows();
        for (List<JoinKey> keys : List.of(List.<JoinKey>of(), BY_KEY)) {
            Harness.Outcome outcome = Harness.run(join(kind, probe, build, keys, within()), 6 << 20, probe, build);
            assertThat(outcome.spilled()).isTrue();
            Harness.assertSameRows(outcome.rows(), expected);
        }
    }

    /** Five billion pairs meet the condition. */
    @ParameterizedTest
    @EnumSource(names = {"SEMI", "RIGHT_SEMI"})
    void aSemiJoinDoesNotVisitEveryMatch(JoinKind kind) {
        ListTable table = intervals(100_000, 1, 0);
        Expr less = new Expr.Compare(Comparison.LESS, number(LOW), number(WIDTH + LOW));
        assertThat(Harness.run(join(kind, table, table, List.of(), less), Harness.ROOMY, table, table)
                        .rows())
                .hasSize(99_999);
    }

    @Test
    void aScalarSubqueryMayNotMatchTwice() {
        ListTable points = intervals(100, 1, 0);
        ListTable apart = intervals(50, 2, 1);
        ListTable touching = intervals(50, 2, 2);
        Plan plan = join(JoinKind.SINGLE, points, apart, List.of(), within());
        assertThat(Harness.run(plan, Harness.ROOMY, points, apart).rows())
                .hasSize(100)
                .allSatisfy(row -> assertThat(row.get(WIDTH + ID)).isEqualTo((Long) row.get(ID) / 2));
        assertThatThrownBy(() -> Harness.run(plan, Harness.ROOMY, points, touching))
                .hasMessageContaining("more than one row");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, WIDTH})
    void aValueThatNoPairNeedsDoesNotFail(int side) {
        ListTable all = intervals(200, 1, 0);
        ListTable small = intervals(100, 1, 0);
        Expr narrowed =
                new Expr.Cast(new Expr.Cast(number(side + LOW), Type.Scalar.TINYINT, false), Type.Scalar.BIGINT, false);
        Expr condition = new Expr.And(List.of(
                new Expr.Compare(Comparison.EQUAL, number(ID), number(WIDTH + ID)),
                new Expr.Compare(Comparison.LESS_OR_EQUAL, narrowed, number(WIDTH - side + LOW))));
        Plan plan = join(JoinKind.INNER, all, all, List.of(), condition);
        assertThat(Harness.run(plan, Harness.ROOMY, side == 0 ? all : small, side == 0 ? small : all)
                        .rows())
                .hasSize(100);
    }

    private static Expr inequality(Random random, Type type) {
        List<Expr> sides =
                Arrays.asList(column(LOW + random.nextInt(2), type), column(WIDTH + LOW + random.nextInt(2), type));
        Collections.shuffle(sides, random);
        Expr compare = new Expr.Compare(INEQUALITIES.get(random.nextInt(4)), sides.get(0), sides.get(1));
        List<Expr> open = Arrays.asList(compare, new Expr.IsNull(sides.get(random.nextInt(2))));
        Collections.shuffle(open, random);
        return random.nextInt(3) == 0 ? new Expr.Or(open) : compare;
    }

    private static Expr within() {
        return new Expr.And(List.of(
                new Expr.Compare(Comparison.GREATER_OR_EQUAL, number(LOW), number(WIDTH + LOW)),
                new Expr.Compare(Comparison.LESS_OR_EQUAL, number(LOW), number(WIDTH + HIGH))));
    }

    private static ListTable table(Random random, Type type, int size) {
        List<Object> values = VALUES.get(type);
        Supplier<Object> value = () -> random.nextInt(8) == 0 ? null : values.get(random.nextInt(values.size()));
        List<List<Object>> rows = new ArrayList<>();
        for (long id = 0; id < size; id++) {
            rows.add(Arrays.asList(
                    id, random.nextInt(8) == 0 ? null : (Object) random.nextLong(2), value.get(), value.get()));
        }
        return new ListTable(fields(type), rows, 25);
    }

    /** Returns intervals of one key that start a step apart. */
    private static ListTable intervals(int size, long step, long length) {
        return new ListTable(
                fields(Type.Scalar.BIGINT),
                LongStream.range(0, size)
                        .mapToObj(id -> List.<Object>of(id, 0L, id * step, id * step + length))
                        .toList(),
                700);
    }

    private static List<Field> fields(Type type) {
        return List.of(
                new Field("id", Type.Scalar.BIGINT),
                new Field("key", Type.Scalar.BIGINT),
                new Field("low", type),
                new Field("high", type));
    }

    private static Plan join(JoinKind kind, ListTable probe, ListTable build, List<JoinKey> keys, Expr condition) {
        List<Integer> columns = List.of(ID, KEY, LOW, HIGH);
        return new Plan.Join(
                kind,
                new Plan.TableScan(0, columns, List.of(), probe.fields()),
                new Plan.TableScan(1, columns, List.of(), build.fields()),
                keys,
                condition);
    }

    private static Expr column(int index, Type type) {
        return new Expr.ColumnRef(index, type);
    }

    private static Expr number(int index) {
        return column(index, Type.Scalar.BIGINT);
    }
}
