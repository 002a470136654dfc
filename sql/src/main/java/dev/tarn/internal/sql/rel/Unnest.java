package dev.tarn.internal.sql.rel;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.Plan;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/** Becomes a {@link Plan.Unnest}. */
public final class Unnest extends Unary {
    private final List<Integer> lists;
    private final boolean keepsEmpty;

    public Unnest(RelNode input, List<Integer> lists, boolean keepsEmpty) {
        super(input);
        this.lists = lists;
        this.keepsEmpty = keepsEmpty;
    }

    public List<Integer> lists() {
        return lists;
    }

    public boolean keepsEmpty() {
        return keepsEmpty;
    }

    @Override
    public Unnest over(RelNode other) {
        return new Unnest(other, lists, keepsEmpty);
    }

    @Override
    public Optional<Expr> below(Expr condition) {
        return Optional.of(condition).filter(any -> Expressions.readsOnly(condition, 0, Rels.width(input)));
    }

    @Override
    List<?> terms() {
        return List.of(lists, keepsEmpty);
    }

    @Override
    protected RelDataType deriveRowType() {
        List<Expr> columns = Rels.columns(input);
        return inputAnd(Stream.concat(
                lists.stream().map(list -> Plans.elementOf(columns.get(list).type())), Stream.of(Type.Scalar.BIGINT)));
    }
}
