package dev.tarn.spark;

import dev.tarn.DistributedQuery.Piece;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.rdd.DeterministicLevel;
import org.apache.spark.rdd.RDD;
import scala.Enumeration;
import scala.collection.Iterator;

/** Pieces that may differ when they are computed again. Spark then does not mix those of two runs. */
final class Indeterminate extends RDD<Piece> {
    private static final long serialVersionUID = 1;

    private Indeterminate(JavaRDD<Piece> pieces) {
        super(pieces.rdd(), pieces.classTag());
    }

    static JavaRDD<Piece> of(JavaRDD<Piece> pieces) {
        return new Indeterminate(pieces).toJavaRDD();
    }

    private RDD<Piece> pieces() {
        return firstParent(elementClassTag());
    }

    @Override
    public Iterator<Piece> compute(Partition partition, TaskContext task) {
        return pieces().iterator(partition, task);
    }

    @Override
    public Partition[] getPartitions() {
        return pieces().partitions();
    }

    @Override
    public Enumeration.Value getOutputDeterministicLevel() {
        return DeterministicLevel.INDETERMINATE();
    }
}
