package dev.tarn.internal.storage.paimon.datafile;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.format.parquet.writer.chunk.ColumnSummary;
import dev.tarn.internal.storage.paimon.rows.PaimonValues;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.KeyValue;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.serializer.InternalRowSerializer;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.FileSource;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.statistics.SimpleColStatsCollector;
import org.apache.paimon.stats.SimpleStats;
import org.apache.paimon.table.PrimaryKeyTableUtils;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.RowType;
import org.apache.paimon.utils.Pair;
import org.apache.paimon.utils.StatsCollectorFactories;
import org.jspecify.annotations.Nullable;

/**
 * The columns of a primary-key table's files: copies of the key, a sequence number, a row kind, and the table's columns.
 * {@code data-file.thin-mode} leaves out the copies. Thread-safe.
 */
final class KeyValueFormat {
    private final TableSchema schema;
    private final RowType keyType;
    private final RowType fileType;
    private final List<Integer> keyColumns;
    private final List<Integer> sources = new ArrayList<>();
    private final int copies;
    private final ManifestStatistics keyStatistics;
    private final ManifestStatistics valueStatistics;

    KeyValueFormat(TableSchema schema, String statisticsMode) {
        CoreOptions options = new CoreOptions(schema.options());
        boolean thin = options.dataFileThinMode();
        int width = schema.fields().size();
        this.schema = schema;
        this.keyType = new RowType(PrimaryKeyTableUtils.addKeyNamePrefix(schema.trimmedPrimaryKeysFields()));
        this.fileType = KeyValue.schema(thin ? RowType.of() : keyType, schema.logicalRowType());
        this.keyColumns = schema.trimmedPrimaryKeys().stream()
                .map(schema.fieldNames()::indexOf)
                .toList();
        this.copies = thin ? 0 : keyColumns.size();
        sources.addAll(keyColumns.subList(0, copies));
        sources.addAll(List.of(width, width + 1));
        IntStream.range(0, width).forEach(sources::add);

        List<SimpleColStatsCollector.Factory> modes = List.of(StatsCollectorFactories.createStatsFactories(
                statisticsMode, options, fileType.getFieldNames(), thin ? keyType.getFieldNames() : List.of()));
        this.keyStatistics = new ManifestStatistics(keyType, ofKeys(modes), false);
        this.valueStatistics =
                new ManifestStatistics(schema.logicalRowType(), ofValues(modes), options.statsDenseStore());
    }

    List<DataField> fields() {
        return fileType.getFields();
    }

    /** Returns the key's places among the table's own columns, since those are what lookups search. */
    List<Integer> sortedBy() {
        return keyColumns.stream().map(column -> copies + 2 + column).toList();
    }

    /** Returns for each copy of a key column where the table's own lies. */
    Map<Integer, Integer> copies() {
        return IntStream.range(0, copies).boxed().collect(Collectors.toMap(copy -> copy, sortedBy()::get));
    }

    FileDescriber newDescriber(int level, FileSource source) {
        return new Describer(level, source);
    }

    private <T> List<T> ofKeys(List<T> ofFile) {
        return copies > 0
                ? ofFile.subList(0, copies)
                : sortedBy().stream().map(ofFile::get).toList();
    }

    private <T> List<T> ofValues(List<T> ofFile) {
        return ofFile.subList(copies + 2, ofFile.size());
    }

    private final class Describer implements FileDescriber {
        private final int level;
        private final FileSource source;
        private final InternalRowSerializer serializer = new InternalRowSerializer(keyType);
        private @Nullable GenericRow firstKey;
        private GenericRow lastKey = GenericRow.of();
        private long retractions;

        Describer(int level, FileSource source) {
            this.level = level;
            this.source = source;
        }

        @Override
        public Batch stored(Batch records) {
            return records.project(sources);
        }

        @Override
        public void added(Batch records, int from, int to) {
            if (firstKey == null) {
                firstKey = keyOf(records, from);
            }
            lastKey = keyOf(records, to - 1);
            Column kinds = records.column(schema.fields().size() + 1);
            for (int row = from; row < to; row++) {
                retractions += RowKinds.isRetraction(kinds.longs().get(kinds.id(row))) ? 1 : 0;
            }
        }

        private GenericRow keyOf(Batch records, int row) {
            GenericRow key = new GenericRow(keyColumns.size());
            for (int i = 0; i < keyColumns.size(); i++) {
                Object value = records.column(keyColumns.get(i)).getValue(row);
                key.setField(i, value == null ? null : PaimonValues.toPaimon(value, keyType.getTypeAt(i)));
            }
            return key;
        }

        @Override
        public DataFileMeta describe(WrittenFile file) {
            ColumnSummary sequence = file.columns().get(copies);
            Pair<List<String>, SimpleStats> values = valueStatistics.of(ofValues(file.columns()));
            DataFileMeta entry = DataFileMeta.create(
                    file.name(),
                    file.size(),
                    file.rows(),
                    serializer.toBinaryRow(requireNonNull(firstKey)).copy(),
                    serializer.toBinaryRow(lastKey).copy(),
                    keyStatistics.of(ofKeys(file.columns())).getRight(),
                    values.getRight(),
                    (Long) requireNonNull(sequence.min()),
                    (Long) requireNonNull(sequence.max()),
                    schema.id(),
                    level,
                    List.of(),
                    retractions,
                    null,
                    source,
                    values.getLeft(),
                    null,
                    null,
                    null);
            firstKey = null;
            retractions = 0;
            return entry;
        }
    }
}
