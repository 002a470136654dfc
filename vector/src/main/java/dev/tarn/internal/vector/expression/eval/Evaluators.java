package dev.tarn.internal.vector.expression.eval;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.RowFilter;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.expression.cast.Casts;
import dev.tarn.internal.vector.function.Definition;
import dev.tarn.internal.vector.function.KernelFactory;
import dev.tarn.internal.vector.function.list.Lambda;
import dev.tarn.internal.vector.function.scalar.Functions;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Compiles expressions. Compiling allocates no vector memory: each node takes what it needs on first use. */
public final class Evaluators {
    private Evaluators() {}

    public static Evaluator evaluator(Expr expr, Environment environment, Arena arena) {
        Node node = new Compilation(environment, arena, new ValueSets()).node(expr);
        return batch -> node.evaluate(batch, Column.allRows(), batch.rows());
    }

    /** Returns a filter that passes the rows for which a BOOLEAN expression is true. */
    public static RowFilter filter(Expr condition, Environment environment, Arena arena) {
        return filter(condition, environment, arena, new ValueSets());
    }

    static RowFilter filter(Expr condition, Environment environment, Arena arena, ValueSets sets) {
        Selector selector = new Compilation(environment, arena, sets).selector(condition, true);
        return (batch, positions) -> selector.select(batch, Column.allRows(), batch.rows(), positions);
    }

    /**
     * Replaces constant parts by their values. A part that would fail stays as it is, since no row may ever reach it.
     * The result holds for this environment only: {@code now()} is a constant too.
     */
    public static Expr fold(Expr expr, Environment environment, Arena arena) {
        return Exprs.rewrite(expr, node -> Folding.fold(node, environment, arena));
    }

    /** Returns the physical value of an expression that reads no column. */
    public static @Nullable Object valueOf(Expr expr, Environment environment, Arena arena) {
        try (Arena scratch = arena.newChild()) {
            return evaluator(expr, environment, scratch)
                    .evaluate(new Batch(List.of(), 1))
                    .getValue(0);
        }
    }

    /** Returns whether equal inputs always get the same answer, and never an error. */
    public static boolean isPure(Expr expr) {
        return !mayFail(expr) && !isVolatile(expr) && expr.operands().stream().allMatch(Evaluators::isPure);
    }

    /** Returns whether equal inputs always get the same answer, or the same error. */
    public static boolean isRepeatable(Expr expr) {
        return !isVolatile(expr) && expr.operands().stream().allMatch(Evaluators::isRepeatable);
    }

    /** Judges the node alone, without its operands. */
    public static boolean isVolatile(Expr expr) {
        return expr instanceof Expr.Call call
                && (call.body() instanceof Lambda lambda
                        ? !isRepeatable(lambda.body())
                        : Functions.definitionOf(call).has(Definition.Trait.VOLATILE));
    }

    /** Judges the node alone, without its operands. */
    public static boolean mayFail(Expr expr) {
        if (expr instanceof Expr.Cast cast) {
            return !cast.orNull() && !Casts.neverFails(cast.value().type(), cast.type());
        }
        if (!(expr instanceof Expr.Call call)) {
            return expr instanceof Expr.Let let && !isPure(let.body());
        }
        if (call.body() instanceof Lambda lambda && !isPure(lambda.body())) {
            return true;
        }
        Definition<KernelFactory> function = Functions.definitionOf(call);
        return !function.has(Definition.Trait.NEVER_FAILS)
                && !(function.has(Definition.Trait.NEVER_FAILS_ON_INTEGERS)
                        && call.type().isInteger())
                && !(function.has(Definition.Trait.NEVER_FAILS_ON_FIRST)
                        && call.operands().stream().skip(1).allMatch(Expr.Literal.class::isInstance));
    }
}
