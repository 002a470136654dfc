package dev.tarn.internal.sql.expand;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.typing.Comparables;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.JoinKind;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Union;
import org.apache.calcite.sql.SqlKind;

/** Expands UNION, INTERSECT and EXCEPT. */
final class SetOperations {
    private SetOperations() {}

    static RelNode expand(SetOp operation, List<RelNode> inputs) {
        List<Field> fields = Rels.fields(operation);
        boolean compares = operation.kind != SqlKind.UNION || !operation.all;
        List<RelNode> alike = inputs.stream()
                .map(input -> Rels.cast(input, fields))
                .map(input -> compares ? normal(input, "compared by " + operation.kind) : input)
                .toList();
        if (operation.kind == SqlKind.UNION) {
            RelNode all = Rels.unionAll(alike.stream()
                    .flatMap(input -> branches(input, operation.all))
                    .toList());
            return operation.all ? all : Rels.distinct(all);
        }
        JoinKind kind = operation.kind == SqlKind.INTERSECT ? JoinKind.SEMI : JoinKind.ANTI;
        if (!operation.all) {
            return Rels.distinct(match(kind, alike));
        }
        // Once the copies of each row are numbered, the third on the left can meet only a third on the right.
        List<Integer> columns = Plans.range(0, fields.size());
        return Rels.keep(
                match(
                        kind,
                        alike.stream()
                                .map(input -> Rels.numberRows(input, columns, List.of()))
                                .toList()),
                fields.size());
    }

    static RelNode normal(RelNode input, String use) {
        return Rels.project(
                input,
                Rels.columns(input).stream()
                        .map(column -> Comparables.normal(column, use))
                        .toList());
    }

    private static RelNode match(JoinKind kind, List<RelNode> inputs) {
        List<Expr> left = Rels.columns(inputs.get(0));
        List<Expr> same = Expressions.same(left, Expressions.shift(left, left.size()));
        return inputs.stream()
                .reduce((rows, other) -> Rels.join(kind, rows, other, same))
                .orElseThrow();
    }

    /** Opens a union within a union, so that a long chain of them is flat. */
    private static Stream<RelNode> branches(RelNode input, boolean keepsDuplicates) {
        boolean redundant = !keepsDuplicates
                && input instanceof Aggregate distinct
                && distinct.getAggCallList().isEmpty()
                && distinct.getGroupCount() == Rels.width(distinct.getInput());
        RelNode rows = redundant ? input.getInputs().get(0) : input;
        return rows instanceof Union union ? union.getInputs().stream() : Stream.of(rows);
    }
}
