package dev.tarn.internal.sql.validate;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.vector.expression.Expr;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.apache.calcite.sql.SqlCall;
import org.apache.calcite.sql.util.SqlBasicVisitor;
import org.apache.calcite.sql.util.SqlVisitor;

/** A constant, an operator or a scalar function, with the rule that makes an expression of its typed operands. */
public final class ScalarFunction extends TypedOperator {
    /** The name of the function that gives its one operand, which is of an enclosing query. */
    public static final String OUTER = "outer";

    /** An operand of more nodes is not copied, lest copies of copies grow exponentially. */
    private static final int LARGEST_COPY = 200;

    private final Function<List<Expr>, Expr> rule;

    /** @param rule may wrap and repeat its operands, but not take them apart */
    public ScalarFunction(String name, Function<List<Expr>, Expr> rule) {
        super(name);
        this.rule = rule;
    }

    /** Returns whether a value may be computed twice, in place of once. */
    public static boolean mayCopy(Expr value) {
        return !Expressions.isVolatile(value) && Expressions.size(value) <= LARGEST_COPY;
    }

    /** Applies the rule. If it repeats an operand that may not be copied, as BETWEEN would {@code random()}, that is computed first. */
    @Override
    public Expr apply(List<Expr> operands) {
        Expr typed = rule.apply(operands);
        if (operands.stream().allMatch(ScalarFunction::mayCopy)) {
            return typed;
        }
        List<Expr> values = operands.stream()
                .filter(operand -> !(operand instanceof Expr.Literal))
                .toList();
        int[] uses = new int[values.size()];
        Expr body = abstracted(typed, values, place -> uses[place]++);
        return IntStream.range(0, uses.length).anyMatch(place -> uses[place] > 1 && !mayCopy(values.get(place)))
                ? new Expr.Let(values, body)
                : typed;
    }

    /** Replaces each of some very objects within an expression by a column, numbered by its place among them. */
    static Expr abstracted(Expr expr, List<Expr> parts, IntConsumer onUse) {
        IdentityHashMap<Expr, Integer> places = new IdentityHashMap<>();
        IntStream.range(0, parts.size()).forEach(place -> places.put(parts.get(place), place));
        return abstracted(expr, places, onUse);
    }

    private static Expr abstracted(Expr expr, IdentityHashMap<Expr, Integer> places, IntConsumer onUse) {
        Integer place = places.get(expr);
        if (place != null) {
            onUse.accept(place);
            return new Expr.ColumnRef(place, expr.type());
        } else if (expr instanceof Expr.ColumnRef) {
            throw new IllegalStateException("a rule has taken an operand apart");
        }
        List<Expr> operands = new ArrayList<>();
        for (Expr operand : expr.operands()) {
            operands.add(abstracted(operand, places, onUse));
        }
        return expr.withOperands(operands);
    }

    /** Calcite would demand that a column of an enclosing query be grouped, so it is not shown one. */
    @Override
    public <R> void acceptCall(
            SqlVisitor<R> visitor, SqlCall call, boolean onlyExpressions, SqlBasicVisitor.ArgHandler<R> handler) {
        if (!getName().equals(OUTER)) {
            super.acceptCall(visitor, call, onlyExpressions, handler);
        }
    }
}
