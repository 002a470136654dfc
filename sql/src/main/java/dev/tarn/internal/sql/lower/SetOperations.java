package dev.tarn.internal.sql.lower;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.typing.Coerce;
import dev.tarn.internal.sql.typing.Comparables;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.JoinKind;
import dev.tarn.internal.vector.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.sql.SqlKind;

/** Lowers UNION, INTERSECT and EXCEPT. */
final class SetOperations {
    private SetOperations() {}

    static Plan lower(SetOp operation, List<Plan> inputs) {
        String name = operation.kind.name();
        List<Field> fields = new ArrayList<>();
        List<List<Field>> inputFields = inputs.stream().map(Plan::fields).toList();
        for (Field first : inputFields.get(0)) {
            fields.add(new Field(
                    first.name(),
                    Coerce.columnType(
                            inputFields.stream()
                                    .map(input -> input.get(fields.size()).type())
                                    .toList(),
                            name)));
        }
        boolean compares = operation.kind != SqlKind.UNION || !operation.all;
        List<Plan> alike = inputs.stream()
                .map(input -> Coerce.columns(input, fields))
                .map(input -> compares ? normal(input, "compared by " + name) : input)
                .toList();
        if (operation.kind == SqlKind.UNION) {
            Plan all = new Plan.UnionAll(
                    alike.stream()
                            .flatMap(input -> branches(input, operation.all))
                            .toList(),
                    fields);
            return operation.all ? all : Plans.distinct(all);
        }
        JoinKind kind = operation.kind == SqlKind.INTERSECT ? JoinKind.SEMI : JoinKind.ANTI;
        if (!operation.all) {
            return Plans.distinct(match(kind, alike));
        }
        // Once the copies of each row are numbered, the third on the left can meet only a third on the right.
        List<Integer> columns = Plans.range(0, fields.size());
        return Plans.keep(
                match(
                        kind,
                        alike.stream()
                                .map(input -> Plans.numberRows(input, columns, List.of()))
                                .toList()),
                fields.size());
    }

    private static Plan normal(Plan input, String use) {
        List<Expr> columns = Plans.columns(input);
        List<Expr> normal =
                columns.stream().map(column -> Comparables.normal(column, use)).toList();
        return normal.equals(columns) ? input : Plans.project(input, normal, Field.names(input.fields()));
    }

    private static Plan match(JoinKind kind, List<Plan> inputs) {
        List<Expr> left = Plans.columns(inputs.get(0));
        List<Expr> same = Expressions.same(left, Expressions.shift(left, left.size()));
        return inputs.stream()
                .reduce((rows, other) -> Plans.join(kind, rows, other, same))
                .orElseThrow();
    }

    /** Opens a union within a union, so that a long chain of them is flat. */
    private static Stream<Plan> branches(Plan input, boolean keepsDuplicates) {
        boolean redundant = !keepsDuplicates
                && input instanceof Plan.Aggregate distinct
                && input.equals(Plans.distinct(distinct.input()));
        Plan rows = redundant ? input.inputs().get(0) : input;
        return rows instanceof Plan.UnionAll union ? union.inputs().stream() : Stream.of(rows);
    }
}
