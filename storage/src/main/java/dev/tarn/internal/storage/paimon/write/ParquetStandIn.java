package dev.tarn.internal.storage.paimon.write;

import dev.tarn.internal.storage.paimon.datafile.ShreddingOptions;
import dev.tarn.internal.storage.paimon.schema.MergeOptions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.data.variant.VariantShreddingWritePlan;
import org.apache.paimon.format.row.RowFileFormatFactory;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.ArrayType;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.DataTypes;
import org.apache.paimon.types.MapType;
import org.apache.paimon.types.RowType;
import org.apache.paimon.types.VariantType;

/**
 * Lets Paimon's writer try a Parquet table's options without Hadoop. It is given the same table in Paimon's own row
 * format, which takes any name and nearly any type, and the few options that only its Parquet code would look at are checked here.
 */
final class ParquetStandIn {
    private static final Pattern CODEC = Pattern.compile("(file|parquet)\\.compression(#.*)?");
    /** The other codecs that Parquet names come in libraries of their own, for Hadoop. */
    private static final List<String> CODECS =
            List.of("zstd", "snappy", "gzip", "lz4", "lz4_raw", "none", "uncompressed");

    private static final Pattern SIZE = Pattern.compile(
            "read\\.batch-size|parquet\\.((block|page|dictionary\\.page)\\.size|(page|block)\\.row\\.count\\.limit|.*\\.truncate\\.length)");
    private static final Pattern NUMBER = Pattern.compile(
            "parquet\\.(compression\\.codec\\.zstd\\.level|writer\\.max-padding|page\\.size\\.row\\..*|bloom\\.filter\\.(expected|max|fpp).*)");
    private static final Pattern FORMAT = Pattern.compile("(file|changelog-file)\\.format(\\.per\\.level(\\.\\d+)?)?");
    /** The row format finds a value by its position. */
    private static final Pattern ONLY_FOR_COLUMNS =
            Pattern.compile("file\\.block-size|data-file\\.thin-mode|fields\\..*\\.map\\..*");

    private ParquetStandIn() {}

    /** @throws IllegalArgumentException if an option is wrong for Parquet */
    static TableSchema of(TableSchema table) {
        checkParquetOptions(table);
        Map<String, String> options = new HashMap<>(table.options());
        options.keySet().removeIf(ONLY_FOR_COLUMNS.asMatchPredicate());
        options.replaceAll((key, value) -> FORMAT.matcher(key).matches()
                ? value.replaceAll("(?i)\\b(parquet|orc)\\b", RowFileFormatFactory.IDENTIFIER)
                : value);
        options.put(CoreOptions.FILE_FORMAT.key(), RowFileFormatFactory.IDENTIFIER);
        return new TableSchema(
                table.version(),
                table.id(),
                table.fields().stream().map(field -> standIn(field, table)).toList(),
                table.highestFieldId(),
                table.partitionKeys(),
                table.primaryKeys(),
                options,
                table.comment(),
                table.timeMillis());
    }

    /** Paimon allows a VARIANT only in Parquet, so binary stands in for it. */
    private static DataField standIn(DataField column, TableSchema table) {
        DataType type = withoutVariants(column.type());
        boolean isKey = Stream.of(table.primaryKeys(), table.partitionKeys(), table.bucketKeys())
                .anyMatch(keys -> keys.contains(column.name()));
        if (isKey && !type.equals(column.type())) {
            throw new IllegalArgumentException("The key '%s' cannot hold a VARIANT.".formatted(column.name()));
        }
        if (!type.equals(column.type())) {
            checkMerging(column, table);
        }
        return column.newType(type);
    }

    /** Refuses what Paimon can do with binary, but not with a VARIANT. */
    private static void checkMerging(DataField column, TableSchema table) {
        if (MergeOptions.orderingColumns(table).contains(column.name())) {
            throw new IllegalArgumentException(
                    "Column '%s' decides which row is newer, so it cannot hold a VARIANT.".formatted(column.name()));
        }
        String function =
                MergeOptions.aggregateFunctions(table).get(table.fields().indexOf(column));
        if (function == null) {
            return;
        }
        if (column.type() instanceof ArrayType array && array.getElementType() instanceof RowType row) {
            CoreOptions options = new CoreOptions(table.options());
            List<String> keys = new ArrayList<>(options.fieldNestedUpdateAggNestedKey(column.name()));
            keys.addAll(options.fieldNestedUpdateAggNestedSequenceField(column.name()));
            for (DataField member : row.getFields()) {
                if (keys.contains(member.name())
                        && !withoutVariants(member.type()).equals(member.type())) {
                    throw new IllegalArgumentException(
                            "The nested key or sequence field '%s' cannot hold a VARIANT.".formatted(member.name()));
                }
            }
        }
        boolean looksAtValue = column.type() instanceof VariantType
                ? !function.startsWith("first_") && !function.startsWith("last_")
                : function.equals("min") || function.equals("max");
        if (looksAtValue) {
            throw new IllegalArgumentException(
                    "Column '%s' holds a VARIANT, which %s cannot merge. Use a function such as last_value."
                            .formatted(column.name(), function));
        }
    }

    private static DataType withoutVariants(DataType type) {
        if (type instanceof RowType row) {
            return row.copy(row.getFields().stream()
                    .map(field -> field.newType(withoutVariants(field.type())))
                    .toList());
        }
        if (type instanceof ArrayType array) {
            return array.newElementType(withoutVariants(array.getElementType()));
        }
        if (type instanceof MapType map) {
            return map.newKeyValueType(withoutVariants(map.getKeyType()), withoutVariants(map.getValueType()));
        }
        return type instanceof VariantType ? DataTypes.BYTES().copy(type.isNullable()) : type;
    }

    private static void checkParquetOptions(TableSchema table) {
        CoreOptions core = new CoreOptions(table.options());
        core.fileCompressionPerLevel().forEach((level, codec) -> {
            if (!core.fileFormatPerLevel().containsKey(level)) {
                checkCodec(codec);
            }
        });
        if (core.changelogFileCompression() != null && core.changelogFileFormat() == null) {
            checkCodec(core.changelogFileCompression());
        }
        core.toConfiguration()
                .getOptional(CoreOptions.VARIANT_SHREDDING_SCHEMA)
                .ifPresent(json -> VariantShreddingWritePlan.fromConfiguredSchema(
                        table.logicalRowType(), ShreddingOptions.declared(json)));
        table.options().forEach((key, value) -> {
            if (CODEC.matcher(key).matches()) {
                checkCodec(value);
            } else if (SIZE.matcher(key).matches() && !value.matches("\\s*0*[1-9]\\d*\\s*")) {
                throw new IllegalArgumentException("'%s' must be a positive integer, not '%s'.".formatted(key, value));
            } else if (NUMBER.matcher(key).matches() && !value.matches("\\s*-?[\\d.]+([eE]-?\\d+)?\\s*")) {
                throw new IllegalArgumentException("'%s' must be a number, not '%s'.".formatted(key, value));
            }
        });
    }

    private static void checkCodec(String codec) {
        if (!CODECS.contains(codec.toLowerCase(Locale.ROOT))) {
            throw new IllegalArgumentException("Parquet files cannot be compressed with '%s'. Use one of %s."
                    .formatted(codec, String.join(", ", CODECS)));
        }
    }
}
