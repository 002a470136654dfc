package dev.tarn.internal.storage.paimon.datafile;

import static java.util.Objects.requireNonNullElse;

import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.format.parquet.variant.Shredding;
import dev.tarn.internal.storage.format.parquet.writer.FileLayout;
import dev.tarn.internal.storage.format.parquet.writer.ParquetWriter;
import dev.tarn.internal.storage.io.BackgroundIo;
import dev.tarn.internal.storage.paimon.schema.Clustering;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.Shortcut;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.fs.Path;
import org.apache.paimon.io.DataFilePathFactory;
import org.apache.paimon.manifest.FileSource;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.utils.FileStorePathFactory;
import org.apache.paimon.utils.StatsCollectorFactories;

/**
 * Makes the data files of one write or compaction. The caller commits them, or removes them. Thread-safe.
 *
 * <p>A primary-key table's writers take <em>records</em>: all the table's columns, then a sequence number, then one of
 * {@link RowKinds}. They must come in the order of the key, and in a data file no key may come twice.
 */
public final class DataFiles implements AutoCloseable {
    private final FileStoreTable table;
    private final CoreOptions options;
    private final FileStorePathFactory paths;
    private final long share;
    private final boolean shreds;
    private final long fileBytes;
    private final BackgroundIo closer;
    private final Function<Exception, TarnException> explain;
    private final Map<String, KeyValueFormat> formatsByStatisticsMode = new ConcurrentHashMap<>();
    private final ManifestStatistics logStatistics;

    /**
     * @param table one that this class {@link #covers}, whose file system makes the files
     * @param share the bytes that one writer may hold for a row group
     * @param io closes the files
     * @param explain words a failure of the file system
     */
    public DataFiles(
            FileStoreTable table,
            long share,
            Set<Shortcut> shortcuts,
            Executor io,
            Function<Exception, TarnException> explain) {
        this.table = table;
        this.options = table.coreOptions();
        this.paths = table.store().pathFactory();
        this.share = share;
        this.shreds = shortcuts.contains(Shortcut.VARIANT_SHREDDING);
        this.fileBytes = options.targetFileSize(!table.primaryKeys().isEmpty());
        this.closer = new BackgroundIo(io);
        this.explain = explain;
        this.logStatistics = new ManifestStatistics(
                table.rowType(),
                List.of(new StatsCollectorFactories(options)
                        .statsCollectors(table.schema().fieldNames())),
                options.statsDenseStore());
    }

    /** Returns whether our writer can write a table's types and follow all its options. */
    public static boolean covers(TableSchema schema) {
        CoreOptions options = new CoreOptions(schema.options());
        String changelogFormat = requireNonNullElse(options.changelogFileFormat(), CoreOptions.FILE_FORMAT_PARQUET);
        boolean logsChanges = options.changelogProducer() != CoreOptions.ChangelogProducer.NONE;
        if (logsChanges && !changelogFormat.equalsIgnoreCase(CoreOptions.FILE_FORMAT_PARQUET)) {
            return false;
        }
        List<String> compressions =
                new ArrayList<>(options.fileCompressionPerLevel().values());
        compressions.add(options.fileCompression());
        if (logsChanges && options.changelogFileCompression() != null) {
            compressions.add(options.changelogFileCompression());
        }
        return compressions.stream()
                .allMatch(compression -> layoutWith(schema, compression).areCovered());
    }

    /**
     * Starts files of a log table, which take the table's columns. The caller gives them their sequence numbers.
     *
     * @param expectedBytes about how much is to be written, before any encoding
     */
    public BucketFileWriter newLogWriter(
            BinaryRow partition, int bucket, FileSource source, long expectedBytes, Arena arena) {
        TableSchema schema = table.schema();
        FileLayout layout =
                new LayoutOptions(schema).layout(schema.fields(), Clustering.sortColumns(schema), expectedBytes, share);
        FileDescriber describer = new LogFileDescriber(schema.id(), logStatistics, source);
        return new RollingFileWriter(
                this, pathsOf(partition, bucket)::newPath, layout, options.targetFileRowNum(), describer, arena);
    }

    /** Starts a sorted run of records. As in Paimon, only a write and no compaction ends a file by its number of rows. */
    public BucketFileWriter newRunWriter(
            BinaryRow partition, int bucket, int level, FileSource source, long expectedBytes, Arena arena) {
        KeyValueFormat format = format(statisticsMode(level));
        return new RollingFileWriter(
                this,
                pathsOf(partition, bucket)::newPath,
                layoutWith(table.schema(), compression(level))
                        .layout(format.fields(), format.sortedBy(), expectedBytes, share)
                        .withCopies(format.copies()),
                source == FileSource.COMPACT ? Long.MAX_VALUE : options.targetFileRowNum(),
                format.newDescriber(level, source),
                arena);
    }

    /** Starts changelog files, which take records too, and any number for a key. */
    public BucketFileWriter newChangelogWriter(BinaryRow partition, int bucket, int level, Arena arena) {
        KeyValueFormat format = format(requireNonNullElse(options.changelogFileStatsMode(), statisticsMode(level)));
        return new RollingFileWriter(
                this,
                pathsOf(partition, bucket)::newChangelogPath,
                layoutWith(table.schema(), requireNonNullElse(options.changelogFileCompression(), compression(level)))
                        .layout(format.fields(), List.of(), Long.MAX_VALUE, share)
                        .withCopies(format.copies()),
                Long.MAX_VALUE,
                format.newDescriber(level, FileSource.APPEND),
                arena);
    }

    /** Waits until the files of all finished writers are on disk. */
    public void awaitClosed() {
        closer.await();
        try {
            closer.check();
        } catch (IOException e) {
            throw explain(e);
        }
    }

    /** Waits as well, so that the files can be removed, but ignores failures. */
    @Override
    public void close() {
        closer.await();
    }

    private static LayoutOptions layoutWith(TableSchema schema, String compression) {
        Map<String, String> options = new HashMap<>(schema.options());
        options.put(CoreOptions.FILE_COMPRESSION.key(), compression);
        return new LayoutOptions(schema.copy(options));
    }

    private String compression(int level) {
        return options.fileCompressionPerLevel().getOrDefault(level, options.fileCompression());
    }

    private String statisticsMode(int level) {
        return options.statsModePerLevel().getOrDefault(level, options.statsMode());
    }

    private KeyValueFormat format(String statisticsMode) {
        return formatsByStatisticsMode.computeIfAbsent(
                statisticsMode, mode -> new KeyValueFormat(table.schema(), mode));
    }

    /** Paimon's factory spells a partition with objects that it reuses. */
    private synchronized DataFilePathFactory pathsOf(BinaryRow partition, int bucket) {
        return paths.createDataFilePathFactory(partition, bucket);
    }

    /** Refuses once a file could not be closed. Where the store is out of reach, each further one would wait out its retries. */
    ParquetWriter newWriter(FileLayout layout, OutputStream out, Arena arena) throws IOException {
        return new ParquetWriter(shreds ? layout : layout.withShredding(Shredding.NONE), out, arena);
    }

    OutputStream create(Path path) throws IOException {
        closer.check();
        return table.fileIO().newOutputStream(path, false);
    }

    boolean isFull(ParquetWriter file) {
        return file.size() >= fileBytes || file.metadataBytes() >= share / 2;
    }

    /** Closing waits for the disk, and a worker has the next file to encode. */
    void closeLater(OutputStream file) {
        closer.start(file::close);
    }

    TarnException explain(IOException failure) {
        return explain.apply(failure);
    }
}
