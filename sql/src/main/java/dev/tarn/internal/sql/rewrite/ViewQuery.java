package dev.tarn.internal.sql.rewrite;

import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.optimize.Optimizer;
import dev.tarn.internal.sql.rel.RelParts;
import dev.tarn.internal.sql.rel.Relation;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.cast.Coercion;
import dev.tarn.internal.vector.runtime.Determinism;
import dev.tarn.internal.vector.table.Table;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Project;

/** A materialized view's table, with its query planned on some snapshots. */
public record ViewQuery(Table table, Statement.Select select) {
    /** Returns whether the query still has the table's columns. */
    public boolean fitsTable() {
        List<Type> stored = Field.types(table.schema().fields());
        return stored.size() == fields().size()
                && IntStream.range(0, stored.size())
                        .allMatch(i -> Coercion.isLossless(fields().get(i).type(), stored.get(i)));
    }

    /** Returns whether the query's rows follow from its tables' files alone, so that it can be told when they are stale. */
    public boolean isRepeatable() {
        return Determinism.holdsFor(select.rows().plan())
                && select.logical().sources().stream().allMatch(TableName.class::isInstance)
                && select.rows().tables().stream()
                        .allMatch(source -> source.version().isPresent());
    }

    /** Returns whether the table holds the query's values as they are. Paimon cuts a TIME to milliseconds. */
    boolean isStoredExactly() {
        return Field.types(table.schema().fields()).equals(Field.types(fields()))
                && table.schema().columns().stream()
                        .noneMatch(column -> column.declaredType().contains("TIME("));
    }

    private List<Field> fields() {
        return select.rows().plan().fields();
    }

    /** Slices the query by the table's partition keys. */
    public Slicing slicing() {
        List<String> names = Field.names(table.schema().fields());
        return Slicing.of(
                unordered(),
                select.rows().tables(),
                isRepeatable()
                        ? table.schema().partitionKeys().stream()
                                .map(names::indexOf)
                                .toList()
                        : List.of());
    }

    /** Returns the plan that computes the stale slices. */
    public BoundPlan staleRows(Staleness staleness) {
        List<Field> stored = table.schema().fields();
        Relation all = new Relation(Rels.cast(unordered().rel(), stored), Field.names(stored));
        Relation wanted = staleness.fresh().isEmpty()
                ? all
                : all.filter(List.of(staleness.slicing().within(all.rel(), staleness.stale())));
        BoundPlan bound = select.rows();
        return new BoundPlan(Optimizer.optimize(wanted, bound.tables()), bound.tables(), bound.parameters());
    }

    /** A table keeps no order. */
    Relation unordered() {
        Relation query = select.logical().relation();
        return query.with(unordered(query.rel()));
    }

    private static RelNode unordered(RelNode rel) {
        if (RelParts.onlySorts(rel)) {
            return rel.getInput(0);
        }
        return rel instanceof Project ? RelParts.mapInputs(rel, ViewQuery::unordered) : rel;
    }
}
