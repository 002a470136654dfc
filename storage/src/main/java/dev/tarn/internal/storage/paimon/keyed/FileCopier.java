package dev.tarn.internal.storage.paimon.keyed;

import dev.tarn.internal.storage.paimon.datafile.BucketFileWriter;
import dev.tarn.internal.storage.paimon.datafile.DataFiles;
import dev.tarn.internal.storage.paimon.rows.Appender;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import dev.tarn.internal.storage.paimon.transaction.Transaction;
import dev.tarn.internal.storage.paimon.transaction.WriteOptions;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.KeyValue;
import org.apache.paimon.deletionvectors.DeletionVector;
import org.apache.paimon.format.FileFormat;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.KeyValueFileWriterFactory;
import org.apache.paimon.io.RollingFileWriter;
import org.apache.paimon.manifest.FileSource;
import org.apache.paimon.reader.RecordReader;
import org.apache.paimon.reader.RecordReaderIterator;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.apache.paimon.utils.FileStorePathFactory;

/** Copies files of one bucket to the same level, with other sequence numbers and without their deleted rows. For one thread. */
@SuppressWarnings("try") // Paimon declares that closing throws any exception.
final class FileCopier {
    private static final int MEMORY_SHARE = 8;
    private static final long BATCH_BYTES = 1 << 20;

    /** Values take about this many times their size in a file. */
    private static final int COMPRESSION_RATIO = 4;

    private final Transaction transaction;
    private final WriteContext context;
    private final Bucket bucket;
    private final BucketFiles files;
    private final TableSchema schema;

    FileCopier(Transaction transaction, WriteContext context, Bucket bucket) {
        this.transaction = transaction;
        this.context = context;
        this.bucket = bucket;
        this.files = new BucketFiles(transaction, context, bucket);
        this.schema = transaction.base().definition().stored();
    }

    List<DataFileMeta> copy(
            DataFileMeta file, LongUnaryOperator sequence, DeletionVector.Factory deleted, FileSource source)
            throws Exception {
        RecordReader<KeyValue> renumbered = files.recordsOf(file, deleted)
                .transform(record -> record.setSequenceNumber(sequence.applyAsLong(record.sequenceNumber())));
        try (RecordReaderIterator<KeyValue> records = new RecordReaderIterator<>(renumbered)) {
            return context.shortcuts().contains(Shortcut.VECTORIZED_WRITE) && DataFiles.covers(schema)
                    ? withOurWriter(records, file, source)
                    : withPaimonsWriter(records, file.level(), source);
        }
    }

    private List<DataFileMeta> withOurWriter(Iterator<KeyValue> records, DataFileMeta file, FileSource source) {
        try (DataFiles copies = new DataFiles(
                        transaction.open(Map.of()),
                        context.budget().limit() / MEMORY_SHARE,
                        context.shortcuts(),
                        transaction.base().definition().readers().io(),
                        transaction::explain);
                Arena arena = context.budget().newArena()) {
            BucketFileWriter copy = copies.newRunWriter(
                    bucket.partition(),
                    bucket.number(),
                    file.level(),
                    source,
                    file.fileSize() * COMPRESSION_RATIO,
                    arena);
            RowStore batch = new RowStore(Records.types(schema), arena);
            List<Appender> columns = Appender.ofAll(schema.logicalRowType().getFieldTypes(), batch.vectors());
            LongVector numbers = (LongVector) batch.vector(columns.size());
            LongVector kinds = (LongVector) batch.vector(columns.size() + 1);
            while (records.hasNext()) {
                KeyValue record = records.next();
                Appender.appendRow(columns, record.value());
                numbers.append(record.sequenceNumber());
                kinds.append(record.valueKind().toByteValue());
                if (kinds.size() == Batch.MAX_ROWS || batch.byteSize() >= BATCH_BYTES || !records.hasNext()) {
                    context.checkCancelled();
                    copy.write(Batch.flat(batch.vectors(), kinds.size()));
                    batch.clear();
                }
            }
            List<DataFileMeta> written = copy.finish();
            copies.awaitClosed();
            return written;
        }
    }

    private List<DataFileMeta> withPaimonsWriter(Iterator<KeyValue> records, int level, FileSource source)
            throws Exception {
        FileStoreTable table = transaction.openForWriting(WriteOptions.forAdding(schema));
        CoreOptions options = table.coreOptions();
        RollingFileWriter<KeyValue, DataFileMeta> copy = KeyValueFileWriterFactory.builder(
                        table.fileIO(),
                        schema.id(),
                        files.keyType(),
                        table.rowType(),
                        FileFormat.fileFormat(options),
                        format -> pathsFor(table, format),
                        options.targetFileSize(true))
                .build(bucket.partition(), bucket.number(), options)
                .createRollingMergeTreeFileWriter(level, source);
        try (copy) {
            while (records.hasNext()) {
                context.checkCancelled();
                copy.write(records.next());
            }
        }
        return copy.result();
    }

    private static FileStorePathFactory pathsFor(FileStoreTable table, String format) {
        Map<String, String> options = new HashMap<>(table.options());
        options.put(CoreOptions.FILE_FORMAT.key(), format);
        return table.copy(table.schema().copy(options)).store().pathFactory();
    }
}
