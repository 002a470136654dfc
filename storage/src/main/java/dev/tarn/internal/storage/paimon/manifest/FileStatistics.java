package dev.tarn.internal.storage.paimon.manifest;

import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.storage.paimon.rows.PaimonValues;
import dev.tarn.internal.vector.data.type.Values;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.apache.paimon.data.BinaryArray;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.manifest.ManifestFileMeta;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.stats.SimpleStats;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypeRoot;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/** Decodes the statistics in manifests, keeping only what can be trusted. Truncated bounds are still bounds. For one thread. */
final class FileStatistics {
    private final LongFunction<TableSchema> schemas;
    private @Nullable Places latest;

    /** Where a field's statistics are. Keys have some even when values have none, and longer ones. */
    private record Place(DataType type, int key, int value) {}

    /** The places by field id, which neighbouring files nearly always share. */
    private record Places(
            TableSchema schema, @Nullable List<String> listed, int keys, int values, Map<Integer, Place> byField) {
        static Places of(TableSchema schema, @Nullable List<String> listed) {
            List<String> keys = schema.trimmedPrimaryKeys();
            List<String> values = listed == null ? schema.fieldNames() : listed;
            Map<Integer, Place> byField = new HashMap<>();
            for (DataField field : schema.fields()) {
                if (PaimonTypes.isScalar(field.type())) {
                    byField.put(
                            field.id(),
                            new Place(field.type(), keys.indexOf(field.name()), values.indexOf(field.name())));
                }
            }
            return new Places(schema, listed, keys.size(), values.size(), byField);
        }
    }

    FileStatistics(LongFunction<TableSchema> schemas) {
        this.schemas = schemas;
    }

    TableSchema schemaOf(DataFileMeta file) {
        return placesOf(file).schema();
    }

    private Places placesOf(DataFileMeta file) {
        // Dense statistics list the columns that they cover.
        List<String> listed = file.valueStatsCols() == null ? file.writeCols() : file.valueStatsCols();
        if (latest == null || latest.schema().id() != file.schemaId() || !Objects.equals(latest.listed(), listed)) {
            latest = Places.of(schemas.apply(file.schemaId()), listed);
        }
        return latest;
    }

    /** Takes the id of a field, and answers in the type that it had when the file was written. */
    ColumnStats of(DataFileMeta file, int field) {
        Places places = placesOf(file);
        Place place = places.byField().get(field);
        if (place == null) {
            return ColumnStats.UNKNOWN;
        }
        // ORC's bounds of a timestamp are rounded, and depend on the writer's zone.
        boolean bounded = !isTimestamp(place.type()) || !file.fileFormat().equals("orc");
        if (place.key() >= 0 && file.keyStats().minValues().getFieldCount() == places.keys()) {
            return decode(file.keyStats(), place.key(), place.type(), file.rowCount(), bounded);
        }
        return place.value() >= 0 && file.valueStats().minValues().getFieldCount() == places.values()
                ? decode(file.valueStats(), place.value(), place.type(), file.rowCount(), bounded)
                : ColumnStats.UNKNOWN;
    }

    /** Returns what a manifest's partitions have in each of their keys. */
    static List<ColumnStats> ofPartitions(ManifestFileMeta manifest, RowType keys) {
        SimpleStats stored = manifest.partitionStats();
        long entries = manifest.numAddedFiles() + manifest.numDeletedFiles();
        return IntStream.range(0, keys.getFieldCount())
                .mapToObj(key -> stored.minValues().getFieldCount() == keys.getFieldCount()
                        ? decode(stored, key, keys.getTypeAt(key), entries, true)
                        : ColumnStats.UNKNOWN)
                .toList();
    }

    private static ColumnStats decode(SimpleStats stored, int index, DataType type, long rows, boolean hasBounds) {
        BinaryArray counts = stored.nullCounts();
        long nulls = counts == null || index >= counts.size() || counts.isNullAt(index) ? -1 : counts.getLong(index);
        if (nulls == rows) {
            return ColumnStats.ALL_NULL;
        }
        Object min = null;
        Object max = null;
        // Nanoseconds may overflow.
        if (hasBounds && !(isTimestamp(type) && PaimonTypes.precision(type) > 6)) {
            min = PaimonValues.get(stored.minValues(), index, type);
            max = PaimonValues.get(stored.maxValues(), index, type);
        }
        if (min instanceof Double low) {
            // Writers leave NaN, our highest value, out of the maximum, or let it spoil both bounds.
            boolean spoiled = low.isNaN() || !(max instanceof Double high) || high.isNaN();
            return new ColumnStats(spoiled ? null : low, null, nulls != 0, true);
        }
        boolean bounded = min != null && max != null && Values.compare(min, max) <= 0;
        return new ColumnStats(bounded ? min : null, bounded ? max : null, nulls != 0, true);
    }

    static boolean isTimestamp(DataType type) {
        return type.getTypeRoot() == DataTypeRoot.TIMESTAMP_WITHOUT_TIME_ZONE
                || type.getTypeRoot() == DataTypeRoot.TIMESTAMP_WITH_LOCAL_TIME_ZONE;
    }
}
