package dev.tarn.internal.storage.paimon.append;

import dev.tarn.internal.storage.paimon.datafile.BucketFileWriter;
import dev.tarn.internal.storage.paimon.rows.PaimonValues;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.paimon.manifest.FileSource;
import org.apache.paimon.schema.TableSchema;

/** Writes the rows of one destination. */
final class DestinationWriter {
    private final Target target;
    private final long destination;
    private final TargetPartition partition;
    private final Arena arena;
    private final BucketFileWriter files;
    private final Map<Integer, Column> constants = new TreeMap<>();

    DestinationWriter(Target target, long destination, long expectedBytes, Arena parent) {
        this.target = target;
        this.destination = destination;
        this.partition = target.partitions().containing(destination);
        this.arena = parent.newChild();
        this.files = target.files()
                .newLogWriter(
                        partition.values(), partition.bucketOf(destination), FileSource.APPEND, expectedBytes, arena);
        TableSchema schema = target.table().schema();
        for (int key = 0; key < schema.partitionKeys().size(); key++) {
            int column = schema.fieldNames().indexOf(schema.partitionKeys().get(key));
            Vector value = Vector.create(target.type(column), arena);
            value.appendValue(PaimonValues.get(
                    partition.values(), key, schema.fields().get(column).type()));
            value.freeze();
            constants.put(column, Column.constant(value));
        }
    }

    long destination() {
        return destination;
    }

    /** Takes some rows of a batch that begins with the carried columns. */
    void write(Batch waiting, int from, int to) {
        List<Column> columns =
                new ArrayList<>(waiting.columns().subList(0, target.carried().size()));
        constants.forEach(columns::add);
        files.write(new Batch(columns, waiting.rows()).slice(from, to - from));
    }

    void finish() {
        target.written().add(partition, partition.bucketOf(destination), files.finish());
        arena.close();
    }
}
