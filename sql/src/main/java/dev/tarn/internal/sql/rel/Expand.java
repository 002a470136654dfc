package dev.tarn.internal.sql.rel;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.plan.Plan;
import java.util.List;
import java.util.Optional;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.type.RelDataType;

/** Becomes a {@link Plan.Expand}. */
public final class Expand extends Unary {
    private final List<List<Expr>> projections;
    private final List<Field> fields;

    public Expand(RelNode input, List<List<Expr>> projections, List<Field> fields) {
        super(input);
        this.projections = projections;
        this.fields = fields;
    }

    public List<List<Expr>> projections() {
        return projections;
    }

    public List<Field> fields() {
        return fields;
    }

    @Override
    public Expand over(RelNode other) {
        return new Expand(other, projections, fields);
    }

    /** A condition may read the columns that every copy of a row has alike. */
    @Override
    public Optional<Expr> below(Expr condition) {
        List<Expr> first = projections.get(0);
        return Exprs.columns(condition).stream()
                        .allMatch(column -> projections.stream()
                                .allMatch(row -> row.get(column).equals(first.get(column))))
                ? Optional.of(Expressions.substitute(condition, first))
                : Optional.empty();
    }

    @Override
    List<?> terms() {
        return projections;
    }

    @Override
    protected RelDataType deriveRowType() {
        return Types.row(fields);
    }
}
