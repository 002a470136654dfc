package dev.tarn.internal.sql.optimize;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.sql.algebra.Conditions;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.rel.Shared;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.JoinKind;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Join;
import org.apache.calcite.util.Util;

/**
 * Answers IN, ANY and ALL without trying every pair of rows. Their joins cannot use the comparison as a key as it is, since a pair
 * for which it is NULL makes the answer NULL where none makes it true.
 */
final class MarkJoins {
    /** Each of so many members of a row doubles the number of joins. NULLs in further ones are looked for pair by pair. */
    private static final int MOST_KEYED_MEMBERS = 3;

    private static final Expr UNKNOWN = Expressions.nullOf(Type.Scalar.BOOLEAN);

    private final Join join;
    private final int width;
    /** What the subquery is correlated by. */
    private final List<Expr> conditions;

    private MarkJoins(Join join) {
        this.join = join;
        this.width = Rels.width(join.getLeft());
        this.conditions = RelParts.conjuncts(join);
    }

    static RelNode rewrite(Join join) {
        return RelParts.kind(join) == JoinKind.MARK && RelParts.evaluated(join).noneMatch(Expressions::isVolatile)
                ? new MarkJoins(join).rewrite()
                : join;
    }

    /** Returns whether one row of totals answers for the whole subquery, which is less than a semi-join would keep. */
    static boolean needsOnlyTotals(Join join) {
        Expr.Compare test = Conditions.across(RelParts.mark(join), Rels.width(join.getLeft()));
        return test != null && extremesDecide(test) && RelParts.conjuncts(join).isEmpty();
    }

    private static boolean extremesDecide(Expr.Compare test) {
        Comparison comparison = test.comparison();
        return (comparison == Comparison.NOT_EQUAL || comparison.mirrored() != comparison)
                && !test.right().type().isNested();
    }

    private RelNode rewrite() {
        Expr mark = RelParts.mark(join);
        Expr.Compare test = Conditions.across(mark, width);
        if (test != null && extremesDecide(test) && areKeys(conditions)) {
            return byExtremes(test);
        } else if (test != null && test.comparison() == Comparison.EQUAL && conditions.isEmpty()) {
            return byCounts(test);
        }
        List<Expr.Compare> members = new ArrayList<>();
        List<Expr> others = new ArrayList<>();
        for (Expr conjunct : Exprs.conjuncts(mark)) {
            Expr.Compare member = Conditions.across(conjunct, width);
            if (member != null && members.size() < MOST_KEYED_MEMBERS && isNullOnlyForNulls(member)) {
                members.add(member);
            } else {
                others.add(conjunct);
            }
        }
        return members.isEmpty() ? join : byNullMembers(members, others);
    }

    private static boolean isNullOnlyForNulls(Expr.Compare test) {
        return test.comparison() != Comparison.DISTINCT && test.comparison() != Comparison.NOT_DISTINCT;
    }

    private boolean areKeys(List<Expr> tests) {
        return tests.stream().allMatch(test -> Conditions.asKey(test, width) != null);
    }

    /** {@code x > ANY (SELECT y …)} holds if it does for the least y, and {@code <>} if for that or the greatest. Otherwise a NULL among them makes it NULL. */
    private RelNode byExtremes(Expr.Compare test) {
        List<Expr> values = new ArrayList<>();
        List<Expr> on = new ArrayList<>(overValues(conditions, values));
        int keys = values.size();
        Type type = test.right().type();
        values.add(Expressions.shift(test.right(), -width));
        List<AggregateCall> calls = new ArrayList<>(List.of(count(List.of(keys)), count(List.of())));
        List<String> extremes = switch (test.comparison()) {
            case GREATER, GREATER_OR_EQUAL -> List.of("min");
            case LESS, LESS_OR_EQUAL -> List.of("max");
            default -> List.of("min", "max");
        };
        extremes.forEach(extreme -> calls.add(call(extreme, List.of(keys), type)));
        RelNode groups = Rels.aggregate(Rels.project(join.getRight(), values), Plans.range(0, keys), calls);
        List<Expr> totals = Expressions.shift(Util.skip(Rels.columns(groups), keys), width);
        if (keys == 0) {
            on.add(less(Expressions.bigint(0), totals.get(1)));
        }
        List<Expr> ways = new ArrayList<>();
        Util.skip(totals, 2).forEach(extreme -> ways.add(test.withOperands(List.of(test.left(), extreme))));
        ways.add(unknownIf(less(totals.get(0), totals.get(1))));
        return Rels.join(JoinKind.MARK, join.getLeft(), groups, on, new Expr.Or(ways));
    }

    /**
     * {@code x IN (SELECT y …)} is true if the key is found. Otherwise it is NULL if there are rows and x or some y is NULL, which
     * two counts tell.
     */
    private RelNode byCounts(Expr.Compare key) {
        RelNode right = Shared.unlessRepeatable(join.getRight());
        RelNode counts = Rels.aggregate(
                Rels.project(right, List.of(Expressions.shift(key.right(), -width))),
                List.of(),
                List.of(count(List.of()), count(List.of(0))));
        RelNode joined = Rels.join(
                JoinKind.SINGLE, Rels.join(JoinKind.MARK, join.getLeft(), right, List.of(key)), counts, List.of());
        List<Expr> columns = Rels.columns(joined);
        Expr rows = columns.get(width + 1);
        Expr someNull = new Expr.Or(List.of(new Expr.IsNull(key.left()), less(columns.get(width + 2), rows)));
        return withAnswer(joined, new Expr.And(List.of(less(Expressions.bigint(0), rows), someNull)));
    }

    /**
     * {@code (a, b) IN (SELECT x, y …)} is true if both keys are found. Otherwise it is NULL if a row has a NULL on either side in
     * some members, and equal keys in the others. One join looks for such a row for each set of members.
     */
    private RelNode byNullMembers(List<Expr.Compare> members, List<Expr> others) {
        RelNode right = members.size() > 1 ? Shared.of(join.getRight()) : Shared.unlessRepeatable(join.getRight());
        RelNode joined =
                exists(join.getLeft(), right, Expressions.concat(conditions, Expressions.concat(members, others)));
        for (int nulls = others.isEmpty() ? 1 : 0; nulls < 1 << members.size(); nulls++) {
            List<Expr> keys = new ArrayList<>(conditions);
            List<Expr> tests = new ArrayList<>();
            for (int i = 0; i < members.size(); i++) {
                if ((nulls >> i & 1) == 0) {
                    keys.add(members.get(i));
                } else {
                    tests.add(hasNull(members.subList(i, i + 1)));
                }
            }
            if (nulls == 0 && areKeys(others)) {
                tests.add(hasNull(others.stream()
                        .map(other -> requireNonNull(Conditions.asKey(other, width)))
                        .toList()));
            }
            others.forEach(other -> tests.add(new Expr.Compare(Comparison.DISTINCT, other, Expr.Literal.FALSE)));
            List<Expr> on = Expressions.concat(keys, tests);
            joined = others.isEmpty() && areKeys(keys)
                    ? existsAmongDistinct(joined, right, keys, tests)
                    : exists(joined, right, on);
        }
        return withAnswer(joined, Expressions.or(Util.skip(Rels.columns(joined), width + 1)));
    }

    /** Words "a side of one of these is NULL" as an inequality of two truth values, which a join can search by. */
    private static Expr hasNull(List<Expr.Compare> tests) {
        Expr onLeft = Expressions.or(
                tests.stream().<Expr>map(test -> new Expr.IsNull(test.left())).toList());
        Expr onRight = Expressions.or(
                tests.stream().<Expr>map(test -> new Expr.IsNull(test.right())).toList());
        return new Expr.Compare(Comparison.LESS_OR_EQUAL, new Expr.Not(onLeft), onRight);
    }

    /**
     * Adds to each row whether it has a match.
     *
     * @param on numbers the columns as the original join does
     */
    private RelNode exists(RelNode rows, RelNode right, List<Expr> on) {
        int added = Rels.width(rows) - width;
        return Rels.join(
                JoinKind.MARK,
                rows,
                right,
                on.stream()
                        .map(test -> Exprs.remap(test, column -> column < width ? column : column + added))
                        .toList());
    }

    /** With one test for NULLs, a row for each key is enough, which tells whether any had a NULL. */
    private RelNode existsAmongDistinct(RelNode rows, RelNode right, List<Expr> keys, List<Expr> tests) {
        List<Expr> values = new ArrayList<>();
        List<Expr> on = new ArrayList<>(overValues(keys, values));
        int flag = values.size();
        on.addAll(overValues(tests, values));
        RelNode projected = Rels.project(right, values);
        return exists(
                rows,
                flag > 0 && values.size() == flag + 1 && tests.size() == 1
                        ? Rels.aggregate(
                                projected,
                                Plans.range(0, flag),
                                List.of(call("bool_or", List.of(flag), Type.Scalar.BOOLEAN)))
                        : Rels.distinct(projected),
                on);
    }

    /** Restates comparisons for a right input that holds their right sides, which are added to {@code values}. */
    private List<Expr> overValues(List<Expr> comparisons, List<Expr> values) {
        List<Expr> restated = new ArrayList<>();
        for (Expr comparison : comparisons) {
            Expr.Compare test = requireNonNull(Conditions.across(comparison, width));
            int place = Plans.place(Expressions.shift(test.right(), -width), values);
            restated.add(test.withOperands(List.of(
                    test.left(), new Expr.ColumnRef(width + place, test.right().type()))));
        }
        return restated;
    }

    /** @param joined the left columns, then whether the comparison is true for some row, and then others */
    private RelNode withAnswer(RelNode joined, Expr unknown) {
        List<Expr> columns = Rels.columns(joined);
        Expr answer = new Expr.Or(List.of(columns.get(width), unknownIf(unknown)));
        return Rels.project(joined, Expressions.concat(columns.subList(0, width), List.of(answer)));
    }

    private static Expr unknownIf(Expr condition) {
        return Expressions.and(List.of(condition, UNKNOWN));
    }

    private static Expr less(Expr left, Expr right) {
        return new Expr.Compare(Comparison.LESS, left, right);
    }

    private static AggregateCall count(List<Integer> arguments) {
        return call("count", arguments, Type.Scalar.BIGINT);
    }

    private static AggregateCall call(String function, List<Integer> arguments, Type type) {
        return new AggregateCall(function, arguments, false, OptionalInt.empty(), type);
    }
}
