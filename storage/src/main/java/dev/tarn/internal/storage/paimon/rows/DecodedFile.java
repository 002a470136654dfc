package dev.tarn.internal.storage.paimon.rows;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.memory.Arena;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.fs.Path;
import org.apache.paimon.reader.FileRecordIterator;
import org.apache.paimon.reader.FileRecordReader;
import org.jspecify.annotations.Nullable;

/** Hands Paimon the batches of one file as rows. Each batch ends in a column of its rows' positions. */
record DecodedFile(Path path, BatchReader batches, RowConverter converter, Arena memory)
        implements FileRecordReader<InternalRow> {

    @Override
    public @Nullable FileRecordIterator<InternalRow> readBatch() {
        while (true) {
            Poll poll = batches.poll();
            if (poll == Poll.Done.DONE) {
                return null;
            }
            if (poll instanceof Poll.Blocked blocked) {
                // A failure is for the next poll to explain.
                Failures.await(blocked.until().handle((value, failure) -> true));
            } else if (poll instanceof Poll.Ready ready && !ready.batch().isEmpty()) {
                return rowsOf(ready.batch());
            }
        }
    }

    private FileRecordIterator<InternalRow> rowsOf(Batch batch) {
        Column positions = batch.column(batch.columns().size() - 1);
        return new FileRecordIterator<>() {
            private int next;
            private long position = -1;

            @Override
            public @Nullable InternalRow next() {
                if (next == batch.rows()) {
                    return null;
                }
                position = positions.longs().get(positions.id(next));
                return converter.convert(batch, next++);
            }

            @Override
            public long returnedPosition() {
                return position;
            }

            @Override
            public Path filePath() {
                return path;
            }

            @Override
            public void releaseBatch() {}
        };
    }

    @Override
    public void close() {
        memory.close();
    }
}
