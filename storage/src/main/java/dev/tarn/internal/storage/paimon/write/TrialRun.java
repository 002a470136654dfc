package dev.tarn.internal.storage.paimon.write;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.datafile.DataFiles;
import dev.tarn.internal.storage.paimon.option.Hadoop;
import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.storage.paimon.rows.PaimonValues;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.storage.paimon.transaction.WriteOptions;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.type.Bytes;
import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.data.GenericArray;
import org.apache.paimon.data.GenericMap;
import org.apache.paimon.data.GenericRow;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.serializer.InternalRowSerializer;
import org.apache.paimon.data.variant.GenericVariant;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.table.source.DataSplit;
import org.apache.paimon.types.DataType;

/**
 * Writes a made-up row with a new schema and reads it back, without committing. Paimon finds many bad options, such as an unknown codec or a type that the format lacks, only when it first uses them.
 */
final class TrialRun {
    private TrialRun() {}

    static void check(TableDefinition table) {
        CoreOptions options = new CoreOptions(table.stored().options());
        boolean parquet = options.fileFormatString().equals(CoreOptions.FILE_FORMAT_PARQUET);
        try {
            boolean standIn = parquet && (!Hadoop.isPresent() || DataFiles.covers(table.stored()));
            run(standIn ? table.under(ParquetStandIn.of(table.stored())) : table);
        } catch (Exception | LinkageError e) {
            if (FileFailures.isInterruption(e)) {
                throw Failures.cancelled();
            }
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "Table %s could not be written and read with these types and options: %s"
                            .formatted(table.name(), FileFailures.reason(e)),
                    e);
        }
    }

    @SuppressWarnings("try")
    private static void run(TableDefinition table) throws Exception {
        try (Transaction transaction = new Transaction(new PaimonTable(table, null));
                BucketWriter files = new BucketWriter(transaction, true, WriteOptions.forAdding(table.stored()))) {
            FileStoreTable paimon = transaction.open(Map.of());
            paimon.newCommit("trial").close();
            files.write((InternalRow) sample(paimon.rowType()));
            for (CommitMessage message : files.finish()) {
                readBack(paimon, (CommitMessageImpl) message);
            }
        }
    }

    private static void readBack(FileStoreTable table, CommitMessageImpl written) throws IOException {
        DataSplit split = DataSplit.builder()
                .withPartition(written.partition())
                .withBucket(written.bucket())
                .withBucketPath(table.store()
                        .pathFactory()
                        .bucketPath(written.partition(), written.bucket())
                        .toString())
                .withDataFiles(written.newFilesIncrement().newFiles())
                .build();
        InternalRowSerializer serializer = new InternalRowSerializer(table.rowType());
        table.newRead().createReader(split).forEachRemaining(serializer::toBinaryRow);
    }

    private static Object sample(DataType type) {
        List<Object> members =
                PaimonTypes.members(type).stream().map(TrialRun::sample).toList();
        return switch (type.getTypeRoot()) {
            case ROW -> GenericRow.of(members.toArray());
            case VARIANT -> GenericVariant.fromJson("{}");
            case ARRAY -> new GenericArray(members.toArray());
            case MAP, MULTISET -> new GenericMap(Map.of(members.get(0), members.get(1)));
            default ->
                PaimonValues.toPaimon(
                        switch (PaimonTypes.toTarn(type, "").layout()) {
                            // Any column may be the one that 'rowkind.field' names.
                            case BYTES -> Bytes.utf8("+I");
                            case DOUBLE -> 0.0;
                            case INT128 -> BigInteger.ZERO;
                            default -> 0L;
                        },
                        type);
        };
    }
}
