package dev.tarn.internal.storage.paimon.datafile;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.format.parquet.writer.FileLayout;
import dev.tarn.internal.storage.format.parquet.writer.FileLayout.Sizes;
import dev.tarn.internal.storage.format.parquet.writer.OutputColumn;
import dev.tarn.internal.storage.format.parquet.writer.chunk.ChunkOptions;
import dev.tarn.internal.storage.paimon.option.EffectiveOptions;
import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.vector.data.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.options.MemorySize;
import org.apache.paimon.options.Options;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.parquet.format.CompressionCodec;

/** Reads from a table's options how its files are to be laid out, and whether our writer can do all that they ask. */
final class LayoutOptions {
    private static final Map<String, CompressionCodec> CODECS = Map.of(
            "zstd",
            CompressionCodec.ZSTD,
            "snappy",
            CompressionCodec.SNAPPY,
            "gzip",
            CompressionCodec.GZIP,
            "lz4",
            CompressionCodec.LZ4,
            "lz4_raw",
            CompressionCodec.LZ4_RAW,
            "none",
            CompressionCodec.UNCOMPRESSED,
            "uncompressed",
            CompressionCodec.UNCOMPRESSED);

    private static final String COMPRESSION = "parquet.compression";
    private static final String ZSTD_LEVEL = "parquet.compression.codec.zstd.level";
    private static final String BLOCK_SIZE = "parquet.block.size";
    private static final String PAGE_SIZE = "parquet.page.size";
    private static final String PAGE_ROWS = "parquet.page.row.count.limit";
    private static final String DICTIONARY_SIZE = "parquet.dictionary.page.size";
    private static final String DICTIONARY = "parquet.enable.dictionary";
    private static final String BLOOM_FILTER = "parquet.bloom.filter.enabled";
    private static final String BLOOM_FILTER_VALUES = "parquet.bloom.filter.expected.ndv";
    private static final String BLOOM_FILTER_RATE = "parquet.bloom.filter.fpp";
    private static final String STATISTICS_LENGTH = "parquet.statistics.truncate.length";
    private static final String COLUMN_INDEX_LENGTH = "parquet.columnindex.truncate.length";

    /** A lookup decompresses a page of each column for a few rows, where a scan wants few pages. */
    private static final Sizes FOR_LOOKUPS = new Sizes(16 << 20, 16 << 10, 1024);

    private static final long SMALLEST_ROW_GROUP = 1 << 20;

    /** A row group's part of the footer costs a lookup about as much as this many more bytes of rows in the group that it reads. */
    private static final long FOOTER_COST = 256 << 10;

    private static final int MOST_PAGE_ROWS = 65_536;

    private final TableSchema schema;
    private final CoreOptions core;
    private final Options options;

    LayoutOptions(TableSchema schema) {
        this.schema = schema;
        this.core = new CoreOptions(schema.options());
        this.options = core.toConfiguration();
    }

    boolean areCovered() {
        return codecNames().allMatch(name -> CODECS.containsKey(name.toLowerCase(Locale.ROOT)))
                && schema.fields().stream().map(DataField::type).allMatch(LayoutOptions::hasOurTypes)
                && new EffectiveOptions(schema.options()).allowOurWriter();
    }

    private static boolean hasOurTypes(DataType type) {
        List<DataType> members = PaimonTypes.members(type);
        return members.isEmpty()
                ? PaimonTypes.isScalar(type) || type.is(DataTypeRoot.VARIANT)
                : members.stream().allMatch(LayoutOptions::hasOurTypes);
    }

    private Stream<String> codecNames() {
        return Stream.concat(
                Stream.of(options.getString(COMPRESSION, core.fileCompression())),
                options.keySet().stream()
                        .filter(key -> key.startsWith(COMPRESSION + "#"))
                        .map(options::get));
    }

    /**
     * @param fields the columns of the file
     * @param sortedBy those of them by which its rows are sorted
     * @param expectedBytes about how much is to be written, if it is sorted
     * @param mostBytes what memory allows a row group, whatever the options say
     */
    FileLayout layout(List<DataField> fields, List<Integer> sortedBy, long expectedBytes, long mostBytes) {
        List<OutputColumn> columns = PaimonColumns.of(fields);
        String leading = sortedBy.isEmpty() ? null : fields.get(sortedBy.get(0)).name();
        return new FileLayout(
                        columns,
                        stillSortedBy(sortedBy, columns),
                        FileLayout.TimeTypes.LEGACY,
                        leaf -> chunkOptions(leaf, leaf.equals(leading)),
                        options.getInteger(ZSTD_LEVEL, options.get(CoreOptions.FILE_COMPRESSION_ZSTD_LEVEL)),
                        sizes(sortedBy.isEmpty() ? Sizes.FOR_SCANS : forLookups(expectedBytes), mostBytes))
                .withShredding(ShreddingOptions.of(options).within(mostBytes));
    }

    private Sizes sizes(Sizes defaults, long mostBytes) {
        MemorySize blockSize = options.get(CoreOptions.FILE_BLOCK_SIZE);
        long rowGroupBytes =
                blockSize != null ? blockSize.getBytes() : options.getLong(BLOCK_SIZE, defaults.rowGroupBytes());
        long fileBytes = core.targetFileSize(!schema.primaryKeys().isEmpty());
        return new Sizes(
                Math.min(rowGroupBytes, Math.min(mostBytes, fileBytes)),
                Math.max(1, options.getInteger(PAGE_SIZE, defaults.pageBytes())),
                Math.max(1, Math.min(MOST_PAGE_ROWS, options.getInteger(PAGE_ROWS, defaults.pageRows()))));
    }

    /** A number of distinct values asks for a bloom filter, as in parquet-java. Its size follows from the true number. */
    private ChunkOptions chunkOptions(String leaf, boolean leadsOrder) {
        String codec = options.getString(keyFor(leaf, COMPRESSION), core.fileCompression());
        boolean dictionary = options.getBoolean(keyFor(leaf, DICTIONARY), true);
        boolean bloomFilter = options.containsKey(BLOOM_FILTER_VALUES + "#" + leaf)
                || options.getBoolean(keyFor(leaf, BLOOM_FILTER), leadsOrder);
        return new ChunkOptions(
                requireNonNull(CODECS.get(codec.toLowerCase(Locale.ROOT))),
                dictionary ? options.getInteger(DICTIONARY_SIZE, ChunkOptions.DICTIONARY_BYTES) : 0,
                bloomFilter
                        ? OptionalDouble.of(
                                options.getDouble(keyFor(leaf, BLOOM_FILTER_RATE), ChunkOptions.BLOOM_FILTER_RATE))
                        : OptionalDouble.empty(),
                options.getInteger(STATISTICS_LENGTH, ChunkOptions.BOUND_BYTES),
                options.getInteger(COLUMN_INDEX_LENGTH, ChunkOptions.BOUND_BYTES));
    }

    /** A leaf's own option comes before the table's. */
    private String keyFor(String leaf, String option) {
        return options.containsKey(option + "#" + leaf) ? option + "#" + leaf : option;
    }

    /** A lookup reads the footer and one row group's dictionaries. Their sum is least when the two cost the same. */
    private static Sizes forLookups(long fileBytes) {
        long balanced = Math.max(SMALLEST_ROW_GROUP, (long) Math.sqrt((double) fileBytes * FOOTER_COST));
        return new Sizes(
                Math.min(balanced, FOR_LOOKUPS.rowGroupBytes()), FOR_LOOKUPS.pageBytes(), FOR_LOOKUPS.pageRows());
    }

    /** A file keeps only the milliseconds of a time, and rows that then tie are not in the order of later columns. */
    private static List<Integer> stillSortedBy(List<Integer> sortedBy, List<OutputColumn> columns) {
        int time = sortedBy.stream()
                .map(column -> columns.get(column).type())
                .toList()
                .indexOf(Type.Scalar.TIME);
        return time < 0 ? sortedBy : sortedBy.subList(0, time + 1);
    }
}
