package dev.tarn.internal.storage.paimon.write;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.format.parquet.ParquetFiles;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.mergeengine.SumBounds;
import dev.tarn.internal.storage.paimon.mergeengine.WideSums;
import dev.tarn.internal.storage.paimon.rows.RowDecoder;
import dev.tarn.internal.storage.paimon.schema.MergeOptions;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.vector.data.failure.Failures;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.Snapshot;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.predicate.Predicate;
import org.apache.paimon.predicate.PredicateBuilder;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.table.source.DeletionFile;
import org.apache.paimon.types.DataField;
import org.apache.paimon.types.DecimalType;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/**
 * Merges new files with those that they overlap before they are committed, as every later read will have to.
 *
 * <p>Paimon takes any record, and fails only on merging it: a sum that overflows, bytes that are no sketch, a delete
 * that the engine has no rule for. By then the whole bucket is unreadable.
 */
final class MergeCheck {
    /** These only ever choose among their inputs, or join them. */
    private static final Set<String> SAFE_FUNCTIONS = Set.of(
            "min",
            "max",
            "first_value",
            "first_non_null_value",
            "first_not_null_value",
            "last_value",
            "last_non_null_value",
            "bool_and",
            "bool_or",
            "listagg",
            "collect",
            "merge_map");

    private final FileStoreTable table;
    private final ParquetFiles parquet;
    private final @Nullable Snapshot base;

    private MergeCheck(FileStoreTable table, ParquetFiles parquet, @Nullable Snapshot base) {
        this.parquet = parquet;
        this.table = table;
        this.base = base;
    }

    /** @param replacing whether the partitions written lose what they have now */
    static void run(Transaction transaction, List<CommitMessage> added, boolean replacing) throws IOException {
        TableDefinition definition = transaction.base().definition();
        TableSchema schema = definition.stored();
        if (schema.primaryKeys().isEmpty()
                || new CoreOptions(schema.options()).mergeEngine() == CoreOptions.MergeEngine.DEDUPLICATE) {
            return;
        }
        List<String> fallible = fallibleColumns(schema);
        MergeCheck check = new MergeCheck(
                transaction.open(MergeOptions.failingOnOverflow(schema)),
                definition.readers().parquet(),
                replacing ? null : transaction.base().snapshot());
        for (CommitMessage change : added) {
            List<DataFileMeta> files =
                    ((CommitMessageImpl) change).newFilesIncrement().newFiles();
            boolean retracts = hasRetractions(files);
            if (retracts || (!files.isEmpty() && !fallible.isEmpty())) {
                try {
                    check.merge(Bucket.of(change), files, retracts ? schema.fieldNames() : fallible);
                } catch (RuntimeException e) {
                    throw refusal(definition.name(), e);
                }
            }
        }
    }

    private static boolean hasRetractions(List<DataFileMeta> files) {
        return files.stream().anyMatch(file -> file.deleteRowCount().orElse(0L) > 0);
    }

    private static List<String> fallibleColumns(TableSchema schema) {
        List<@Nullable String> functions = MergeOptions.aggregateFunctions(schema);
        return IntStream.range(0, functions.size())
                .filter(column -> functions.get(column) != null && !SAFE_FUNCTIONS.contains(functions.get(column)))
                .mapToObj(schema.fieldNames()::get)
                .toList();
    }

    private void merge(Bucket bucket, List<DataFileMeta> added, List<String> columns) throws IOException {
        List<DataFileMeta> files = new ArrayList<>(added);
        List<@Nullable DeletionFile> deletions = new ArrayList<>(Collections.nCopies(added.size(), null));
        Predicate range = keyRange(added);
        if (base != null) {
            for (DataSplit split : table.newSnapshotReader()
                    .withSnapshot(base)
                    .withPartitionFilter(List.of(bucket.partition()))
                    .withBucket(bucket.number())
                    .withFilter(range)
                    .read()
                    .dataSplits()) {
                files.addAll(split.dataFiles());
                deletions.addAll(split.deletionFiles()
                        .orElse(Collections.nCopies(split.dataFiles().size(), null)));
            }
        }
        SumBounds sums = new SumBounds(table);
        for (int column : WideSums.columnsOf(table.schema())) {
            sums.bound(column, files)
                    .ifPresent(total -> WideSums.check(table.schema().fields().get(column), total));
        }
        boolean retracts = hasRetractions(added);
        if (!retracts && columns.stream().allMatch(column -> sums.fit(column, files))) {
            return;
        }
        RowType type = table.rowType().project(columns);
        List<Integer> decimals = IntStream.range(0, columns.size())
                .filter(column -> type.getTypeAt(column) instanceof DecimalType)
                .boxed()
                .toList();
        if (files.size() == 1 && !retracts && decimals.isEmpty()) {
            return;
        }
        DataSplit split = DataSplit.builder()
                .withPartition(bucket.partition())
                .withBucket(bucket.number())
                .withTotalBuckets(bucket.total())
                .withBucketPath(table.store()
                        .pathFactory()
                        .bucketPath(bucket.partition(), bucket.number())
                        .toString())
                .withDataFiles(files)
                .withDataDeletionFiles(deletions)
                .build();
        RetractionCheck retractions = retracts ? new RetractionCheck(table.schema()) : null;
        try (RowDecoder decoder = new RowDecoder(parquet)) {
            decoder.serve(table)
                    .newRead()
                    .forceKeepDelete()
                    .withReadType(type)
                    .withFilter(range)
                    .createReader(split)
                    .forEachRemaining(row -> {
                        decimals.forEach(column -> checkDigits(row, column, (DecimalType) type.getTypeAt(column)));
                        if (retractions != null) {
                            retractions.check(row);
                        }
                    });
        }
    }

    /** Paimon adds decimals without regard to their precision. */
    private static void checkDigits(InternalRow row, int column, DecimalType type) {
        if (!row.isNullAt(column)) {
            BigDecimal value =
                    row.getDecimal(column, type.getPrecision(), type.getScale()).toBigDecimal();
            if (value.precision() > type.getPrecision()) {
                throw new ArithmeticException(value + " does not fit " + type.copy(true));
            }
        }
    }

    /** Spans the first key column of some files, which spares reading most of the bucket after a small write. */
    private Predicate keyRange(List<DataFileMeta> files) {
        DataField first = table.schema().trimmedPrimaryKeysFields().get(0);
        InternalRow.FieldGetter getter = InternalRow.createFieldGetter(first.type(), 0);
        PredicateBuilder builder = new PredicateBuilder(table.rowType());
        int column = table.rowType().getFieldIndex(first.name());
        return PredicateBuilder.or(files.stream()
                // With 'primary-key.nullable', a NULL key sorts first and lies in no range.
                .map(file -> file.minKey().isNullAt(0)
                        ? PredicateBuilder.or(builder.isNull(column), builder.isNotNull(column))
                        : builder.between(
                                column, getter.getFieldOrNull(file.minKey()), getter.getFieldOrNull(file.maxKey())))
                .toList());
    }

    private static TarnException refusal(String table, RuntimeException failure) {
        TarnException known = Failures.translate(failure);
        if (failure instanceof TarnException
                || known.kind() == ErrorKind.CANCELLED
                || known.kind() == ErrorKind.OUT_OF_MEMORY) {
            return known;
        }
        return new TarnException(
                failure instanceof ArithmeticException ? ErrorKind.OUT_OF_RANGE : ErrorKind.INVALID_DATA,
                "Nothing was written to table %s, because these rows cannot be merged with those of the same key: %s"
                        .formatted(table, FileFailures.reason(failure)),
                failure);
    }
}
