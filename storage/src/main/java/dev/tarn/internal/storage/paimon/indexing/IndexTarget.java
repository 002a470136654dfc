package dev.tarn.internal.storage.paimon.indexing;

import dev.tarn.internal.storage.paimon.inverted.IndexDefinition;
import dev.tarn.internal.storage.paimon.inverted.IndexPlace;
import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.manifest.Partition;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.vector.table.InvertedIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One index of one data file, whether or not it has been built. */
record IndexTarget(InvertedIndex index, Partition partition, DataFile file, IndexPlace place) {
    /** Returns one for each of some files in each of some indexes. */
    static List<IndexTarget> of(
            TableDefinition table, List<IndexDefinition.Resolved> indexes, Map<Partition, List<DataFile>> files) {
        List<IndexTarget> targets = new ArrayList<>();
        for (IndexDefinition.Resolved index : indexes) {
            files.forEach((partition, some) -> some.forEach(file -> targets.add(new IndexTarget(
                    index.index(),
                    partition,
                    file,
                    IndexPlace.of(table.location(), index.id(), partition.row(), file)))));
        }
        return targets;
    }

    long dataBytes() {
        return file.size();
    }
}
