package dev.tarn.internal.storage.files.export;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.storage.io.glob.PathPartitions;
import dev.tarn.internal.storage.io.resolve.OutputPath;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.cast.ValueText;
import dev.tarn.internal.vector.table.change.Committed;
import dev.tarn.internal.vector.table.change.TableWrite;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A directory with a file for each combination of some columns' values, as in {@code ds=2026-03-01/os=ios/data_0.parquet}.
 *
 * <p>The rows come sorted by those columns, so one file is written at a time, and memory does not grow with their number. Values that sort as equal but are spelled apart, such as 0.0 and -0.0, only get further files.
 */
final class PartitionedExport implements TableWrite {
    /** Each file waits on the heap until all are published. */
    private static final int MOST_FILES = 100_000;

    private static final int HEAP_BYTES_PER_FILE = 1024;

    private final List<Field> columns;
    private final List<Integer> keys;
    private final List<Integer> stored;
    private final ZoneId zone;
    private final DirectoryOptions options;
    private final Encoder.Factory format;
    private final DirectoryDraft directory;
    private final Arena arena;
    private final Runnable checkCancelled;
    private final Map<List<String>, Integer> filesIn = new HashMap<>();
    private int files;

    PartitionedExport(Exports exports, String path, ExportFormat format, List<Field> columns, List<Integer> keys) {
        this.columns = columns;
        this.keys = keys;
        this.zone = exports.zone();
        this.options = DirectoryOptions.of(format.options(), format.extension());
        this.stored = IntStream.range(0, columns.size())
                .filter(column -> options.writesPartitionColumns() || !keys.contains(column))
                .boxed()
                .toList();
        if (stored.isEmpty()) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "PARTITION_BY names every column, so the files would have none. Add WRITE_PARTITION_COLUMNS to keep them in the files.");
        }
        this.format = format.encoder(
                stored.stream().map(columns::get).toList(),
                zone,
                exports.context().shortcuts(),
                1);
        this.directory = new DirectoryDraft(exports.files(), path, options.olderFiles());
        this.arena = exports.context().budget().newArena();
        this.checkCancelled = exports.context()::checkCancelled;
    }

    @Override
    public Sink sink() {
        return Intake::new;
    }

    private synchronized OutputPath nextFile(List<@Nullable Object> values) {
        if (++files > MOST_FILES) {
            throw new TarnException(
                    ErrorKind.LIMIT_EXCEEDED,
                    "PARTITION_BY would write more than 100,000 files. Partition by columns that have fewer values.");
        }
        arena.reserveHeap(HEAP_BYTES_PER_FILE);
        List<String> names = IntStream.range(0, keys.size())
                .mapToObj(key -> directoryOf(columns.get(keys.get(key)), values.get(key)))
                .toList();
        return directory.place(names, options.fileName(filesIn.merge(names, 1, Integer::sum) - 1));
    }

    private String directoryOf(Field key, @Nullable Object value) {
        return PathPartitions.directory(key.name(), value == null ? null : ValueText.format(value, key.type(), zone));
    }

    @Override
    public Committed commit(Map<String, String> properties) {
        directory.publish(checkCancelled);
        return Committed.NO_TABLE;
    }

    /** The open file goes first, since its directory may be one that is removed. */
    @Override
    public void close() {
        try (directory) {
            arena.close();
        }
    }

    /** It works off a batch in steps, each of one partition's rows, before the next batch is made. */
    private final class Intake implements Sink.Intake {
        private Batch batch = Batch.EMPTY;
        private int next;
        private @Nullable OpenFile open;

        @Override
        public void add(Batch rows) {
            batch = rows;
            next = 0;
        }

        @Override
        public boolean catchUp() {
            if (next == batch.rows()) {
                return false;
            }
            List<@Nullable Object> values = valuesAt(next);
            if (open != null && !open.values().equals(values)) {
                finish();
            }
            OpenFile file = open == null ? begin(values) : open;
            open = file;
            int from = next++;
            while (next < batch.rows() && hasValues(next, values)) {
                next++;
            }
            file.path().run(() -> file.part().write(batch.project(stored).slice(from, next - from)));
            return true;
        }

        private List<@Nullable Object> valuesAt(int row) {
            List<@Nullable Object> values = new ArrayList<>();
            keys.forEach(key -> values.add(batch.column(key).getValue(row)));
            return values;
        }

        private boolean hasValues(int row, List<@Nullable Object> values) {
            for (int key = 0; key < keys.size(); key++) {
                if (!Objects.equals(batch.column(keys.get(key)).getValue(row), values.get(key))) {
                    return false;
                }
            }
            return true;
        }

        private OpenFile begin(List<@Nullable Object> values) {
            OutputPath path = nextFile(values);
            EncodedFile file = path.get(() -> new EncodedFile(path, format, arena));
            return new OpenFile(values, path, file, path.get(file::newPart));
        }

        @Override
        public @Nullable CompletableFuture<?> backPressure() {
            return directory.backPressure();
        }

        @Override
        public void finish() {
            if (open != null) {
                OpenFile ended = open;
                open = null;
                ended.path().run(ended.part()::finish);
                directory.add(ended.path(), ended.path().get(ended.file()::finish));
            }
        }
    }

    private record OpenFile(List<@Nullable Object> values, OutputPath path, EncodedFile file, Encoder.Part part) {}
}
