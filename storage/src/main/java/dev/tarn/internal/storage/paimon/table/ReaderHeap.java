package dev.tarn.internal.storage.paimon.table;

import dev.tarn.internal.cache.ByteSource;
import dev.tarn.internal.storage.paimon.manifest.DataFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;

/** Estimates the heap that Paimon's readers take: each holds a row group of its file, with a decoded page of every column. */
public final class ReaderHeap {
    /** A smaller file is taken for one row group, which spares reading its footer. */
    private static final long SMALL_FILE_BYTES = 1 << 20;

    private static final long ORC_STRIPE_BYTES = 64 << 20;
    private static final long DECODED_BYTES_PER_COLUMN = 256 << 10;
    private static final int EXPANSION = 4;

    /** A footer's length, then the magic word. */
    private static final int TAIL_BYTES = 8;

    private static final int LARGEST_FOOTER_BYTES = 4 << 20;

    private ReaderHeap() {}

    /**
     * Returns the bytes for each sorted run of one bucket's files, the largest first. A run is read a file at a time. Blocks.
     *
     * @param columns how many are read
     * @param skipped the names of those that are not
     */
    public static List<Long> ofRuns(Collection<DataFile> files, boolean merged, int columns, Set<String> skipped) {
        BinaryOperator<DataFile> larger = BinaryOperator.maxBy(Comparator.comparingLong(file -> file.size()));
        Map<Object, DataFile> largestOfRun = new HashMap<>();
        for (DataFile file : files) {
            int level = file.level();
            largestOfRun.merge(!merged ? "" : level == 0 ? file.name() : level, file, larger);
        }
        List<Long> runs = new ArrayList<>();
        for (DataFile file : largestOfRun.values()) {
            long stored = heldAtOnce(file.source(), skipped);
            runs.add(stored + Math.min(EXPANSION * stored, columns * DECODED_BYTES_PER_COLUMN));
        }
        runs.sort(Comparator.reverseOrder());
        return runs;
    }

    private static long heldAtOnce(ByteSource file, Set<String> skipped) {
        if (file.size() <= SMALL_FILE_BYTES || !file.name().endsWith(".parquet")) {
            return Math.min(file.size(), file.name().endsWith(".orc") ? ORC_STRIPE_BYTES : SMALL_FILE_BYTES);
        }
        try {
            return rowGroups(file).stream()
                    .mapToLong(group -> group.columns.stream()
                            .map(ColumnChunk::getMeta_data)
                            .filter(chunk -> !skipped.contains(chunk.path_in_schema.get(0)))
                            .mapToLong(chunk -> Math.max(0, Math.min(file.size(), chunk.total_compressed_size)))
                            .sum())
                    .max()
                    .orElse(SMALL_FILE_BYTES);
        } catch (IOException | RuntimeException e) {
            // The reader will meet the same trouble, and say what it is.
            return SMALL_FILE_BYTES;
        }
    }

    private static List<RowGroup> rowGroups(ByteSource file) throws IOException {
        byte[] tail = new byte[TAIL_BYTES];
        file.read(file.size() - TAIL_BYTES, tail, 0, TAIL_BYTES);
        int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
        if (length <= 0 || length > LARGEST_FOOTER_BYTES) {
            return List.of();
        }
        byte[] footer = new byte[length];
        file.read(file.size() - TAIL_BYTES - length, footer, 0, length);
        return Util.readFileMetaData(new ByteArrayInputStream(footer)).row_groups;
    }
}
