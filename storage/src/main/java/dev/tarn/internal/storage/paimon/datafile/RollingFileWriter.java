package dev.tarn.internal.storage.paimon.datafile;

import dev.tarn.internal.storage.format.parquet.writer.FileLayout;
import dev.tarn.internal.storage.format.parquet.writer.ParquetWriter;
import dev.tarn.internal.storage.format.parquet.writer.chunk.ColumnSummary;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.memory.Arena;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.apache.paimon.fs.Path;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.utils.IOUtils;
import org.jspecify.annotations.Nullable;

/** Starts another file whenever one has the size that the table asks for. */
final class RollingFileWriter implements BucketFileWriter {
    private final DataFiles files;
    private final Supplier<Path> paths;
    private final FileLayout layout;
    private final long fileRows;
    private final FileDescriber describer;
    private final Arena arena;
    private final List<DataFileMeta> written = new ArrayList<>();
    private @Nullable OpenFile file;

    RollingFileWriter(
            DataFiles files,
            Supplier<Path> paths,
            FileLayout layout,
            long fileRows,
            FileDescriber describer,
            Arena parent) {
        this.files = files;
        this.paths = paths;
        this.layout = layout;
        this.fileRows = fileRows;
        this.describer = describer;
        this.arena = parent.newChild();
    }

    @Override
    public void write(Batch rows) {
        if (rows.isEmpty()) {
            return;
        }
        Batch stored = describer.stored(rows);
        try {
            for (int from = 0; from < rows.rows(); ) {
                if (file == null) {
                    file = new OpenFile();
                }
                int next = file.write(stored, from);
                describer.added(rows, from, next);
                from = next;
                if (file.isFull()) {
                    endFile();
                }
            }
        } catch (IOException e) {
            throw files.explain(e);
        }
    }

    @Override
    public List<DataFileMeta> finish() {
        try {
            endFile();
        } catch (IOException e) {
            throw files.explain(e);
        }
        arena.close();
        return written;
    }

    private void endFile() throws IOException {
        if (file != null) {
            written.add(describer.describe(file.finish()));
            file = null;
        }
    }

    private final class OpenFile {
        private final Arena memory = arena.newChild();
        private final Path path = paths.get();
        private final OutputStream out;
        private final AutoCloseable abandon;
        private final ParquetWriter writer;
        private long rows;

        OpenFile() throws IOException {
            OutputStream opened = files.create(path);
            this.abandon = memory.<AutoCloseable>own(() -> IOUtils.closeQuietly(opened));
            this.out = opened;
            this.writer = files.newWriter(layout, out, memory);
        }

        int write(Batch batch, int from) throws IOException {
            int next = writer.write(batch, from, from + (int) Math.min(batch.rows() - from, fileRows - rows));
            rows += next - from;
            return next;
        }

        boolean isFull() {
            return rows >= fileRows || files.isFull(writer);
        }

        WrittenFile finish() throws IOException {
            List<ColumnSummary> columns = writer.finish();
            files.closeLater(out);
            memory.disown(abandon);
            WrittenFile complete = new WrittenFile(path.getName(), writer.size(), rows, columns);
            memory.close();
            return complete;
        }
    }
}
