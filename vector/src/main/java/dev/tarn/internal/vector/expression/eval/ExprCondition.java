package dev.tarn.internal.vector.expression.eval;

import dev.tarn.internal.vector.data.batch.RowFilter;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.table.Condition;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import dev.tarn.internal.vector.table.prune.Constraint;
import dev.tarn.internal.vector.table.prune.TermQuery;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;

/** A BOOLEAN expression as a scan's condition. */
public final class ExprCondition implements Condition {
    private final List<Integer> columns;
    private final Expr condition;
    private final Expr test;
    private final Constraint constraint;
    private final boolean pure;
    private final Environment environment;
    private final ValueSets sets = new ValueSets();

    private ExprCondition(Expr condition, Environment environment) {
        List<Integer> read = Exprs.columns(condition).stream().boxed().toList();
        this.columns = read;
        this.condition = condition;
        this.test = Exprs.remap(condition, column -> Collections.binarySearch(read, column));
        this.constraint = Constraints.implied(condition, true);
        this.pure = Evaluators.isPure(condition);
        this.environment = environment;
    }

    /** Takes a folded expression whose column references are to the table's columns. */
    public static Condition of(Expr condition, Environment environment) {
        return new ExprCondition(condition, environment);
    }

    @Override
    public List<Integer> columns() {
        return columns;
    }

    @Override
    public Constraint constraint() {
        return constraint;
    }

    @Override
    public boolean holdsThroughout(IntFunction<ColumnStats> stats) {
        return isNullOnlyForNulls(condition)
                && columns.stream().noneMatch(column -> stats.apply(column).mayHaveNulls())
                && !Constraints.implied(condition, false).mightMatchStats(stats);
    }

    /** It leaves out IN, of whose being false a constraint can say nothing, and whose list may be long. */
    private static boolean isNullOnlyForNulls(Expr expr) {
        boolean known = (expr instanceof Expr.Logical && !(expr instanceof Expr.In))
                || expr instanceof Expr.ColumnRef
                || (expr instanceof Expr.Literal literal && literal.value() != null)
                || (expr instanceof Expr.Cast cast && !cast.orNull());
        return known && expr.operands().stream().allMatch(ExprCondition::isNullOnlyForNulls);
    }

    @Override
    public TermQuery terms() {
        return TermQueries.implied(condition, true);
    }

    @Override
    public boolean isPure() {
        return pure;
    }

    @Override
    public boolean isRepeatable() {
        return Evaluators.isRepeatable(test);
    }

    @Override
    public RowFilter newFilter(Arena arena) {
        return Evaluators.filter(test, environment, arena, sets);
    }
}
