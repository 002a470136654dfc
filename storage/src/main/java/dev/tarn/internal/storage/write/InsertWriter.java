package dev.tarn.internal.storage.write;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.fs.FileFailures;
import dev.tarn.internal.storage.rows.RowConverter;
import dev.tarn.internal.storage.table.TableDefinition;
import dev.tarn.internal.vector.batch.Batch;
import dev.tarn.internal.vector.failure.Failures;
import dev.tarn.internal.vector.scan.TableWriter;
import java.util.List;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.TableWriteImpl;
import org.apache.paimon.utils.IOUtils;
import org.jspecify.annotations.Nullable;

/** Adds rows to a table that exists. In a primary-key table they are merged with the rows of the same key. */
public final class InsertWriter implements TableWriter {
    private final TableDefinition table;
    private final FileIO files;
    private final RowConverter converter;
    private final Transaction transaction;
    private @Nullable TableWriteImpl<?> write;
    private boolean open = true;

    public InsertWriter(TableDefinition table, FileIO files) {
        WriteOptions.checkWritable(table.name(), table.stored());
        this.table = table;
        this.files = files;
        this.converter = new RowConverter(
                table.stored().logicalRowType(), new CoreOptions(table.stored().options()).formatType());
        this.transaction = new Transaction(table, files);
    }

    @Override
    public void write(Batch batch) {
        begin();
        try {
            for (int row = 0; row < batch.rows(); row++) {
                if (write == null) {
                    write = transaction.newWrite(WriteOptions.forAdding(table.stored()));
                }
                write.write(converter.convert(batch, row));
            }
        } catch (Exception e) {
            throw failure(table.name(), e);
        }
        open = true;
    }

    @Override
    public void commit() {
        begin();
        if (write == null) {
            return;
        }
        List<CommitMessage> added;
        try {
            transaction.checkSameTable();
            added = write.prepareCommit();
            closeWrite();
            transaction.commit(added);
        } catch (Exception e) {
            throw failure(table.name(), e);
        }
        Compaction.after(added, table, files);
    }

    /** Keeps a writer that has failed halfway from ever committing. */
    private void begin() {
        if (!open) {
            throw new IllegalStateException("the writer has committed, failed or been closed");
        }
        open = false;
    }

    static TarnException failure(String table, Exception failure) {
        TarnException known = Failures.translate(failure);
        return switch (known.kind()) {
            case IO ->
                new TarnException(
                        ErrorKind.IO,
                        "Cannot write to table %s: %s".formatted(table, FileFailures.reason(failure)),
                        failure);
            case INTERNAL ->
                new TarnException(
                        ErrorKind.INVALID_DATA,
                        "Cannot write to table %s: %s".formatted(table, FileFailures.reason(failure)),
                        failure);
            default -> known;
        };
    }

    private void closeWrite() {
        IOUtils.closeQuietly(write);
        write = null;
    }

    @Override
    public void close() {
        open = false;
        closeWrite();
        transaction.close();
    }
}
