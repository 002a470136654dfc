package dev.tarn.internal.storage.paimon.datafile;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.format.parquet.writer.FileLayout;
import dev.tarn.internal.storage.format.parquet.writer.OutputColumn;
import dev.tarn.internal.storage.paimon.option.EffectiveOptions;
import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.vector.data.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.options.MemorySize;
import org.apache.paimon.options.Options;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataTypeFamily;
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

    /** A lookup decompresses a page of each column for a few rows, where a scan wants few pages. */
    private static final Sizes FOR_LOOKUPS = new Sizes(16 << 20, 16 << 10, 1024);

    private static final Sizes FOR_SCANS = new Sizes(64 << 20, 256 << 10, 16_384);
    private static final long SMALLEST_ROW_GROUP = 1 << 20;

    /** A row group's part of the footer costs a lookup about as much as this many more bytes of rows in the group that it reads. */
    private static final long FOOTER_COST = 256 << 10;

    private static final int DICTIONARY_BYTES = 1 << 20;
    private static final int MOST_PAGE_ROWS = 65_536;

    private final TableSchema schema;
    private final CoreOptions core;
    private final Options options;

    private record Sizes(long rowGroupBytes, int pageBytes, int pageRows) {}

    LayoutOptions(TableSchema schema) {
        this.schema = schema;
        this.core = new CoreOptions(schema.options());
        this.options = core.toConfiguration();
    }

    boolean areCovered() {
        return CODECS.containsKey(compression())
                && schema.fields().stream().allMatch(this::isCovered)
                && new EffectiveOptions(schema.options()).allowOurWriter();
    }

    /** Our hash tables take the two zeros for one value, and Paimon's partitions do not. */
    private boolean isCovered(DataField field) {
        boolean floatingPartition = field.type().is(DataTypeFamily.APPROXIMATE_NUMERIC)
                && schema.partitionKeys().contains(field.name());
        return PaimonTypes.isScalar(field.type()) && field.defaultValue() == null && !floatingPartition;
    }

    private String compression() {
        return options.getString(COMPRESSION, core.fileCompression()).toLowerCase(Locale.ROOT);
    }

    /**
     * @param fields the columns of the file
     * @param sortedBy those of them by which its rows are sorted
     * @param expectedBytes about how much is to be written, if it is sorted
     * @param mostBytes what memory allows a row group, whatever the options say
     */
    FileLayout layout(List<DataField> fields, List<Integer> sortedBy, long expectedBytes, long mostBytes) {
        Sizes sizes = sortedBy.isEmpty() ? FOR_SCANS : forLookups(expectedBytes);
        List<OutputColumn> columns = new ArrayList<>();
        for (DataField field : fields) {
            boolean leadsOrder = sortedBy.indexOf(columns.size()) == 0;
            columns.add(new OutputColumn(
                    field.name(),
                    field.id(),
                    PaimonTypes.toTarn(field.type(), field.name()),
                    field.type().isNullable(),
                    flag(DICTIONARY, field, true),
                    flag(BLOOM_FILTER, field, leadsOrder)));
        }
        MemorySize blockSize = options.get(CoreOptions.FILE_BLOCK_SIZE);
        long rowGroupBytes =
                blockSize != null ? blockSize.getBytes() : options.getLong(BLOCK_SIZE, sizes.rowGroupBytes());
        return new FileLayout(
                columns,
                stillSortedBy(sortedBy, columns),
                requireNonNull(CODECS.get(compression())),
                options.getInteger(ZSTD_LEVEL, options.get(CoreOptions.FILE_COMPRESSION_ZSTD_LEVEL)),
                Math.min(
                        rowGroupBytes,
                        Math.min(
                                mostBytes,
                                core.targetFileSize(!schema.primaryKeys().isEmpty()))),
                Math.max(1, options.getInteger(PAGE_SIZE, sizes.pageBytes())),
                Math.max(1, Math.min(MOST_PAGE_ROWS, options.getInteger(PAGE_ROWS, sizes.pageRows()))),
                options.getInteger(DICTIONARY_SIZE, DICTIONARY_BYTES));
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

    private boolean flag(String option, DataField column, boolean otherwise) {
        return options.getBoolean(option + "#" + column.name(), options.getBoolean(option, otherwise));
    }
}
