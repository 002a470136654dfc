package dev.tarn.internal.storage.format.parquet.writer;

import dev.tarn.internal.storage.format.parquet.variant.Shredding;
import dev.tarn.internal.storage.format.parquet.writer.chunk.ChunkOptions;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * How rows are laid out in a file. Sizes count values as they are before any encoding, so they bound memory too.
 *
 * @param sortedBy the columns by which the caller has sorted the rows: rising, with NULLs first
 * @param chunks gives the options of a leaf by its path, such as {@code tags.list.element}
 * @param copies for each scalar column that always has the values of another, that other. Its pages are made once and stored twice.
 * @param sparkSchema if not null, it goes into the footer, and no VARIANT is annotated
 */
public record FileLayout(
        List<OutputColumn> columns,
        List<Integer> sortedBy,
        TimeTypes timeTypes,
        Function<String, ChunkOptions> chunks,
        int zstdLevel,
        Sizes sizes,
        Map<Integer, Integer> copies,
        Shredding shredding,
        @Nullable String sparkSchema) {

    public FileLayout(
            List<OutputColumn> columns,
            List<Integer> sortedBy,
            TimeTypes timeTypes,
            Function<String, ChunkOptions> chunks,
            int zstdLevel,
            Sizes sizes) {
        this(columns, sortedBy, timeTypes, chunks, zstdLevel, sizes, Map.of(), Shredding.NONE, null);
    }

    public FileLayout withCopies(Map<Integer, Integer> originals) {
        return new FileLayout(
                columns, sortedBy, timeTypes, chunks, zstdLevel, sizes, originals, shredding, sparkSchema);
    }

    public FileLayout withShredding(Shredding rules) {
        return new FileLayout(columns, sortedBy, timeTypes, chunks, zstdLevel, sizes, copies, rules, sparkSchema);
    }

    /** Returns the same with each VARIANT as Spark 4.0 stores it: unshredded, and declared only by Spark's schema in the footer. */
    public FileLayout withSparkVariants() {
        return new FileLayout(
                columns,
                sortedBy,
                timeTypes,
                chunks,
                zstdLevel,
                sizes,
                copies,
                Shredding.NONE,
                SparkSchema.of(columns));
    }

    /** A page or a row group ends with the row that fills it. */
    public record Sizes(long rowGroupBytes, int pageBytes, int pageRows) {
        public static final Sizes FOR_SCANS = new Sizes(64 << 20, 256 << 10, 16_384);
    }

    /** How a file holds a TIME, and a TIMESTAMP finer than microseconds. */
    public enum TimeTypes {
        /** In milliseconds and as INT96, which is what Paimon reads. */
        LEGACY,
        /** Both as INT64 nanoseconds, which loses neither digits nor the zoning. */
        NANOSECONDS
    }
}
