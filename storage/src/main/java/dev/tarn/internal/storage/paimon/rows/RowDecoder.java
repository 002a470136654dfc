package dev.tarn.internal.storage.paimon.rows;

import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.storage.format.parquet.ParquetFiles;
import dev.tarn.internal.storage.paimon.option.EffectiveOptions;
import dev.tarn.internal.storage.paimon.option.Hadoop;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import java.io.IOException;
import java.util.Optional;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.format.FileFormatDiscover;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.utils.FunctionWithIOException;

/**
 * Puts our Parquet decoder under Paimon's row readers, for what only they can do: changelogs, postponed buckets, lossy changes of
 * type. Paimon's own decoder would need Hadoop. Its readers block, and are for one thread at a time.
 */
public final class RowDecoder implements AutoCloseable {
    /*
     * These readers run on I/O threads, so they must not wait for the shared block cache, which loads on those same threads.
     * They read through a cache that keeps nothing and loads on the caller's thread. They also may outlive their statement by a
     * read, so their memory is not from its arena; whoever opens one reserves heap for it, as for Paimon's decoder.
     */
    private final MemoryBudget budget = new MemoryBudget(Runtime.getRuntime().maxMemory());
    private final Arena arena = budget.newArena();
    private final BlockCache blocks = new BlockCache(0, Runnable::run);
    private final ParquetFiles files;

    public RowDecoder(ParquetFiles files) {
        this.files = files.through(blocks);
    }

    /** Opens one reader of a table for a scan, with a decoder that ends with it. */
    public static <T> RecordReader<T> open(
            String name,
            FileStoreTable table,
            ParquetFiles files,
            ScanRequest request,
            FunctionWithIOException<FileStoreTable, RecordReader<T>> opener)
            throws IOException {
        if (!request.uses(Shortcut.VECTORIZED_MERGE)) {
            return opener.apply(
                    ServedTables.of(table, paimonsFormats(name, table, "with 'vectorized_merge' disabled")));
        }
        RowDecoder decoder = new RowDecoder(files);
        try {
            return new OwningReader<>(opener.apply(decoder.serve(name, table)), decoder);
        } catch (IOException | RuntimeException | Error e) {
            decoder.close();
            throw e;
        }
    }

    /** Returns the same table, whose readers use this decoder unless an option rules that out. They must end before it does. */
    public FileStoreTable serve(FileStoreTable table) {
        return serve(table.name(), table);
    }

    private FileStoreTable serve(String name, FileStoreTable table) {
        Optional<String> obstacle = new EffectiveOptions(table.options()).againstOurDecoder();
        FileFormatDiscover paimons = paimonsFormats(name, table, "with " + obstacle.orElse("its options"));
        FileFormat parquet = new DecodedFormat(files, arena);
        return ServedTables.of(
                table,
                format -> obstacle.isEmpty() && format.equals(CoreOptions.FILE_FORMAT_PARQUET)
                        ? parquet
                        : paimons.discover(format));
    }

    /** @param circumstance why Paimon would be asked for its Parquet reader */
    private static FileFormatDiscover paimonsFormats(String name, FileStoreTable table, String circumstance) {
        FileFormatDiscover formats = FileFormatDiscover.of(table.coreOptions());
        return format -> {
            if (format.equals(CoreOptions.FILE_FORMAT_ORC)) {
                Hadoop.require("Reading the ORC files of table " + name);
            } else if (format.equals(CoreOptions.FILE_FORMAT_PARQUET)) {
                Hadoop.require("Reading table %s %s".formatted(name, circumstance));
            }
            return formats.discover(format);
        };
    }

    @Override
    public void close() {
        arena.close();
        blocks.close();
        budget.close();
    }
}
