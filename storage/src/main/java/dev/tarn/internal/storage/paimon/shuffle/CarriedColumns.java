package dev.tarn.internal.storage.paimon.shuffle;

import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.storage.paimon.rows.PaimonValues;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.DataField;

/** The columns that a row takes along while it waits: all but those of the partition, which follow from its destination. */
public final class CarriedColumns {
    private final TableSchema schema;
    private final List<Integer> columns;

    public CarriedColumns(TableSchema schema) {
        this.schema = schema;
        this.columns = IntStream.range(0, schema.fields().size())
                .filter(column -> !schema.partitionKeys()
                        .contains(schema.fields().get(column).name()))
                .boxed()
                .toList();
    }

    public int size() {
        return columns.size();
    }

    /** Returns their types, followed by some more of BIGINT. */
    public List<Type> typesAnd(int numbers) {
        return Stream.concat(
                        columns.stream().map(this::type), Collections.nCopies(numbers, Type.Scalar.BIGINT).stream())
                .toList();
    }

    /** Returns the places of some of the table's columns, leaving out those of the partition. */
    public List<Integer> placesOf(List<Integer> tableColumns) {
        return tableColumns.stream()
                .map(columns::indexOf)
                .filter(place -> place >= 0)
                .toList();
    }

    public Batch of(Batch rows) {
        return rows.project(columns);
    }

    /** Returns what gives the table's columns back to rows of one partition that begin with the carried ones. */
    public UnaryOperator<Batch> restorer(BinaryRow partition, Arena arena) {
        Map<Integer, Column> constants = new TreeMap<>();
        for (int key = 0; key < schema.partitionKeys().size(); key++) {
            int column = schema.fieldNames().indexOf(schema.partitionKeys().get(key));
            Vector value = Vector.create(type(column), arena);
            value.appendValue(
                    PaimonValues.get(partition, key, schema.fields().get(column).type()));
            value.freeze();
            constants.put(column, Column.constant(value));
        }
        return waiting -> {
            List<Column> all = new ArrayList<>(waiting.columns().subList(0, columns.size()));
            constants.forEach(all::add);
            return new Batch(all, waiting.rows());
        };
    }

    private Type type(int column) {
        DataField field = schema.fields().get(column);
        return PaimonTypes.toTarn(field.type(), field.name());
    }
}
