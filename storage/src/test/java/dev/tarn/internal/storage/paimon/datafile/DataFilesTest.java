package dev.tarn.internal.storage.paimon.datafile;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tarn.internal.storage.paimon.catalog.Lake;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.testing.Batches;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.paimon.data.BinaryRow;
import org.apache.paimon.manifest.FileSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataFilesTest {
    @Test
    void aFileThatCannotBeClosedStopsTheWriteAtItsNextFile(@TempDir Path directory) throws Exception {
        try (Lake lake = new Lake(directory);
                Arena arena = lake.budget.newArena()) {
            lake.create("t", "v BIGINT", "", "");
            DataFiles files =
                    new DataFiles(lake.stock("t"), 1 << 20, Shortcut.all(), Runnable::run, Failures::translate);
            files.closeLater(new ByteArrayOutputStream() {
                @Override
                public void close() throws IOException {
                    throw new IOException("the store is out of reach");
                }
            });

            BucketFileWriter next = files.newLogWriter(BinaryRow.EMPTY_ROW, 0, FileSource.APPEND, 8, arena);
            Batch rows = Batches.of(List.of(Type.Scalar.BIGINT), List.of(List.of(1L)), arena);
            assertThatThrownBy(() -> next.write(rows)).hasMessageContaining("the store is out of reach");
            assertThatThrownBy(files::awaitClosed).hasMessageContaining("the store is out of reach");
        }
    }
}
