package dev.tarn.internal.storage.paimon.rows;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.RowFilter;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.Condition;
import dev.tarn.internal.vector.table.prune.Constraint;
import dev.tarn.internal.vector.table.prune.Domain;
import java.util.List;
import java.util.Objects;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.predicate.And;
import org.apache.paimon.predicate.Between;
import org.apache.paimon.predicate.CompoundPredicate;
import org.apache.paimon.predicate.Equal;
import org.apache.paimon.predicate.GreaterOrEqual;
import org.apache.paimon.predicate.GreaterThan;
import org.apache.paimon.predicate.In;
import org.apache.paimon.predicate.LeafFunction;
import org.apache.paimon.predicate.LeafPredicate;
import org.apache.paimon.predicate.LessOrEqual;
import org.apache.paimon.predicate.LessThan;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/** One of Paimon's filters, as a condition that rules out row groups and pages but passes every row that it is shown. */
record PruningCondition(Constraint constraint) implements Condition {

    static List<Condition> of(List<Predicate> filters, RowType columns) {
        return filters.stream()
                .<Condition>map(filter -> new PruningCondition(constraintOf(filter, columns)))
                .toList();
    }

    private static Constraint constraintOf(Predicate filter, RowType columns) {
        if (filter instanceof CompoundPredicate compound) {
            List<Constraint> parts = compound.children().stream()
                    .map(child -> constraintOf(child, columns))
                    .toList();
            return compound.function() instanceof And ? Constraint.allOf(parts) : Constraint.anyOf(parts);
        }
        return filter instanceof LeafPredicate leaf
                ? leaf.fieldRefOptional()
                        .map(field -> constraintOf(leaf, columns.getFieldIndex(field.name()), field.type()))
                        .orElse(Constraint.anything())
                : Constraint.anything();
    }

    private static Constraint constraintOf(LeafPredicate leaf, int column, DataType type) {
        // Paimon has its own way with NaN and the two zeros.
        if (column < 0
                || !PaimonTypes.isScalar(type)
                || type.isAnyOf(DataTypeRoot.FLOAT, DataTypeRoot.DOUBLE)
                || leaf.literals().stream().anyMatch(Objects::isNull)) {
            return Constraint.anything();
        }
        List<Object> values = leaf.literals().stream()
                .map(literal -> requireNonNull(PaimonValues.get(GenericRow.of(literal), 0, type)))
                .toList();
        Domain domain = domainOf(leaf.function(), values);
        return domain == null ? Constraint.anything() : new Constraint.On(column, domain);
    }

    private static @Nullable Domain domainOf(LeafFunction function, List<Object> values) {
        if (function instanceof Equal || function instanceof In) {
            return Domain.of(values, false);
        }
        if (function instanceof GreaterOrEqual || function instanceof GreaterThan) {
            return new Domain.Range(values.get(0), true, null, false, false);
        }
        if (function instanceof LessOrEqual || function instanceof LessThan) {
            return new Domain.Range(null, false, values.get(0), true, false);
        }
        return function instanceof Between ? new Domain.Range(values.get(0), true, values.get(1), true, false) : null;
    }

    @Override
    public List<Integer> columns() {
        return List.of();
    }

    @Override
    public boolean isPure() {
        return true;
    }

    @Override
    public RowFilter newFilter(Arena arena) {
        return (batch, positions) -> {
            System.arraycopy(Column.allRows(), 0, positions, 0, batch.rows());
            return batch.rows();
        };
    }
}
