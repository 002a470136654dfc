package dev.tarn.internal.storage.paimon.append;

import dev.tarn.internal.storage.paimon.datafile.DataFiles;
import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.storage.paimon.schema.Clustering;
import dev.tarn.internal.vector.data.type.Type;
import java.util.List;
import java.util.stream.Stream;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.types.DataField;

/**
 * What the tasks of one write share.
 *
 * @param carried the columns that wait in a lane: all but those of the partition, which follow from the destination
 * @param share the bytes that one task may use for each of gathering, sorting and encoding
 */
record Target(
        FileStoreTable table,
        List<Integer> carried,
        TargetPartitions partitions,
        DataFiles files,
        NewFiles written,
        long share) {
    Type type(int column) {
        DataField field = table.schema().fields().get(column);
        return PaimonTypes.toTarn(field.type(), field.name());
    }
    /** Returns the types of a lane's rows. */
    List<Type> waitingTypes() {
        return Stream.concat(carried.stream().map(this::type), Stream.of(Type.Scalar.BIGINT))
                .toList();
    }

    /** Returns which columns of a lane's rows each file is sorted by. */
    List<Integer> clustering() {
        return Clustering.sortColumns(table.schema()).stream()
                .map(carried::indexOf)
                .filter(column -> column >= 0)
                .toList();
    }
}
