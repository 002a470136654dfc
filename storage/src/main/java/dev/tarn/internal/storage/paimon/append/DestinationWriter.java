package dev.tarn.internal.storage.paimon.append;

import dev.tarn.internal.storage.paimon.datafile.BucketFileWriter;
import dev.tarn.internal.storage.paimon.shuffle.TargetPartition;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.memory.Arena;
import java.util.function.UnaryOperator;
import org.apache.paimon.manifest.FileSource;

/** Writes the rows of one destination. */
final class DestinationWriter {
    private final Target target;
    private final long destination;
    private final TargetPartition partition;
    private final Arena arena;
    private final BucketFileWriter files;
    private final UnaryOperator<Batch> restorer;

    DestinationWriter(Target target, long destination, long expectedBytes, Arena parent) {
        this.target = target;
        this.destination = destination;
        this.partition = target.partitions().containing(destination);
        this.arena = parent.newChild();
        this.files = target.files()
                .newLogWriter(
                        partition.values(), partition.bucketOf(destination), FileSource.APPEND, expectedBytes, arena);
        this.restorer = target.carried().restorer(partition.values(), arena);
    }

    long destination() {
        return destination;
    }

    /** Takes some rows of a batch that begins with the carried columns. */
    void write(Batch waiting, int from, int to) {
        files.write(restorer.apply(waiting).slice(from, to - from));
    }

    void finish() {
        target.written().add(partition, partition.bucketOf(destination), files.finish());
        arena.close();
    }
}
