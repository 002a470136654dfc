package dev.tarn.internal.storage.paimon.append;

import dev.tarn.internal.storage.paimon.datafile.DataFiles;
import dev.tarn.internal.storage.paimon.schema.Clustering;
import dev.tarn.internal.storage.paimon.shuffle.CarriedColumns;
import dev.tarn.internal.storage.paimon.shuffle.TargetPartitions;
import dev.tarn.internal.vector.data.type.Type;
import java.util.List;
import org.apache.paimon.table.FileStoreTable;

/**
 * What the tasks of one write share.
 *
 * @param share the bytes that one task may use for each of gathering, sorting and encoding
 */
record Target(
        FileStoreTable table,
        CarriedColumns carried,
        TargetPartitions partitions,
        DataFiles files,
        NewFiles written,
        long share) {
    /** Returns the types of a lane's rows. */
    List<Type> waitingTypes() {
        return carried.typesAnd(1);
    }

    /** Returns which columns of a lane's rows each file is sorted by. */
    List<Integer> clustering() {
        return carried.placesOf(Clustering.sortColumns(table.schema()));
    }
}
