package dev.tarn.internal.storage.write;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.fs.FileFailures;
import dev.tarn.internal.storage.table.TableDefinition;
import dev.tarn.internal.vector.failure.Failures;
import java.util.ArrayList;
import java.util.List;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.fs.FileIO;
import org.apache.paimon.table.sink.CommitMessage;
import org.apache.paimon.table.sink.CommitMessageImpl;
import org.apache.paimon.table.sink.TableWriteImpl;

/**
 * Compacts the buckets of a primary-key table that a commit has just added to.
 *
 * <p>With deletion vectors this is what makes the new rows visible. It starts from the table as it is after that commit, and takes in every level-0 file there. So of two writers to a bucket, the later either sees the other's compaction or shares a file with it. Then Paimon refuses one of the two, which starts again, and no key is left twice.
 */
final class Compaction {
    private static final int ATTEMPTS = 20;

    private Compaction() {}

    static void after(List<CommitMessage> added, TableDefinition table, FileIO files) {
        CoreOptions options = new CoreOptions(table.stored().options());
        boolean required = options.batchScanSkipLevel0();
        if (table.stored().primaryKeys().isEmpty() || (options.writeOnly() && !required)) {
            return;
        }
        for (int attempt = 1; ; attempt++) {
            try {
                compact(added, table, files);
                return;
            } catch (Exception e) {
                // Otherwise the rows are visible already, and a later write will compact them.
                if (!required) {
                    return;
                }
                if (attempt == ATTEMPTS || !isRace(e)) {
                    throw new TarnException(
                            Failures.translate(e).kind(),
                            "The rows are committed to table %s, but stay hidden until its next write or compaction, because compacting them failed: %s"
                                    .formatted(table.name(), FileFailures.reason(e)),
                            e);
                }
            }
        }
    }

    private static boolean isRace(Exception failure) {
        return failure instanceof TarnException known && known.kind() == ErrorKind.CONFLICT;
    }

    @SuppressWarnings("try")
    private static void compact(List<CommitMessage> added, TableDefinition table, FileIO files) throws Exception {
        try (Transaction transaction = new Transaction(table, files)) {
            List<CommitMessage> changes = new ArrayList<>();
            for (CommitMessage bucket : added) {
                // One bucket at a time, since each holds its lookup files and deletion vectors in memory.
                try (TableWriteImpl<?> write = transaction.newWrite(WriteOptions.forCompacting(table.stored()))) {
                    write.compact(bucket.partition(), bucket.bucket(), false);
                    changes.addAll(write.prepareCommit());
                }
            }
            if (changes.stream().anyMatch(change -> !((CommitMessageImpl) change).isEmpty())) {
                transaction.commit(changes);
            }
        }
    }
}
