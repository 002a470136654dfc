package dev.tarn.internal.storage.format.parquet.meta;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.failure.Limits;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A file's schema and row groups. Thread-safe.
 *
 * @param root the row whose members are the file's columns
 * @param weight an estimate of the heap that this takes, which grows as its indexes are parsed
 */
public record Footer(FileField root, List<RowGroup> rowGroups, long rows, AtomicLong weight) {
    /** The key under which Spark keeps its own schema. */
    public static final String SPARK_SCHEMA = "org.apache.spark.sql.parquet.row.metadata";

    public static Footer parse(byte[] bytes, long fileSize, FileSchemas schemas) {
        StoredFooter stored = new StoredFooter(bytes);
        FileSchemas.Parsed schema = schemas.of(stored);
        List<Leaf> leaves = schema.leaves();
        if (leaves.size() > Limits.COLUMNS) {
            throw new TarnException(
                    ErrorKind.LIMIT_EXCEEDED,
                    "its %d columns are past the limit of %d".formatted(leaves.size(), Limits.COLUMNS));
        }
        List<RowGroup> groups = new ArrayList<>();
        long rows = 0;
        AtomicLong weight = new AtomicLong(300L * schema.nodes());
        for (StoredFooter.Group group : stored.groups) {
            if (group.rows() == 0) {
                continue;
            }
            Damage.check(
                    rows + group.rows() > 0 && group.chunks().size() == leaves.size(),
                    "a row group does not match the schema");
            List<Chunk> chunks = new ArrayList<>(leaves.size());
            for (Leaf leaf : leaves) {
                boolean ordered = stored.ordered.length == leaves.size() && stored.ordered[leaf.index()];
                Chunk chunk = Chunk.of(group.chunks().get(leaf.index()), leaf, group.rows(), ordered, fileSize, weight);
                chunks.add(chunk);
                weight.addAndGet(chunk.weight());
            }
            groups.add(new RowGroup(rows, group.rows(), group.plainBytes(), chunks));
            rows += group.rows();
        }
        // Some writers leave the total at zero.
        Damage.check(stored.rows == 0 || stored.rows == rows, "its row counts disagree");
        return new Footer(schema.root(), groups, rows, weight);
    }

    /**
     * Returns the precision to presume of INT96 timestamps. Paimon writes them only for nanoseconds. Others write them for all
     * timestamps, among which the years 1 and 9999 are far more common than nanoseconds, and 64 bits cannot hold both.
     */
    public int int96Precision() {
        return root.name().equals("paimon_schema") ? 9 : 6;
    }

    public static TarnException encrypted() {
        return new TarnException(ErrorKind.UNSUPPORTED, "it is encrypted. Write it again without encryption.");
    }
}
