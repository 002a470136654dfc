package dev.tarn.internal.sql.rel;

import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.plan.WindowCall;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/** Becomes a {@link Plan.Window}. */
public final class Window extends Unary {
    private final List<Integer> partitionKeys;
    private final List<SortKey> order;
    private final List<WindowCall> calls;

    public Window(RelNode input, List<Integer> partitionKeys, List<SortKey> order, List<WindowCall> calls) {
        super(input);
        this.partitionKeys = partitionKeys;
        this.order = order;
        this.calls = calls;
    }

    public List<Integer> partitionKeys() {
        return partitionKeys;
    }

    public List<SortKey> order() {
        return order;
    }

    public List<WindowCall> calls() {
        return calls;
    }

    @Override
    public Window over(RelNode other) {
        return new Window(other, partitionKeys, order, calls);
    }

    /** Whole partitions may go, since no other partition's results depend on them. */
    @Override
    public Optional<Expr> below(Expr condition) {
        return Optional.of(condition)
                .filter(any -> Exprs.columns(condition).stream().allMatch(partitionKeys::contains));
    }

    @Override
    List<?> terms() {
        return List.of(partitionKeys, order, calls);
    }

    @Override
    protected RelDataType deriveRowType() {
        return inputAnd(calls.stream().map(call -> call.call().type()));
    }
}
