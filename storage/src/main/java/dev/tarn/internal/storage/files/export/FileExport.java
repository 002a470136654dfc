package dev.tarn.internal.storage.files.export;

import dev.tarn.internal.storage.io.Draft;
import dev.tarn.internal.storage.io.resolve.OutputPath;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.table.change.Committed;
import dev.tarn.internal.vector.table.change.TableWrite;
import java.io.IOException;
import java.util.Map;

/**
 * One file, which all workers write at once. Sorted rows come through one task, and so keep their order. An older file of its name stays as it was until {@link #commit}.
 */
final class FileExport implements TableWrite {
    private final OutputPath path;
    private final Arena arena;
    private final EncodedFile file;

    FileExport(OutputPath path, Encoder.Factory format, MemoryBudget budget) {
        this.path = path;
        this.arena = budget.newArena();
        try {
            this.file = new EncodedFile(path, format, arena);
        } catch (IOException | RuntimeException e) {
            arena.close();
            throw e instanceof IOException failure ? path.failure(failure) : Failures.translate(e);
        }
    }

    @Override
    public Sink sink() {
        return () -> new Sink.Intake() {
            private final Encoder.Part part = path.get(file::newPart);

            @Override
            public void add(Batch batch) {
                path.run(() -> part.write(batch));
            }

            @Override
            public void finish() {
                path.run(part::finish);
            }
        };
    }

    @Override
    public Committed commit(Map<String, String> properties) {
        path.run(() -> {
            try (Draft complete = file.finish()) {
                complete.publish();
            }
        });
        return Committed.NO_TABLE;
    }

    @Override
    public void close() {
        arena.close();
    }
}
