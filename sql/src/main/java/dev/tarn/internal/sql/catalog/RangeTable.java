package dev.tarn.internal.sql.catalog;

import dev.tarn.internal.vector.batch.Batch;
import dev.tarn.internal.vector.batch.BatchReader;
import dev.tarn.internal.vector.batch.Column;
import dev.tarn.internal.vector.batch.LongVector;
import dev.tarn.internal.vector.batch.Poll;
import dev.tarn.internal.vector.batch.RowFilter;
import dev.tarn.internal.vector.memory.Arena;
import dev.tarn.internal.vector.scan.Scan;
import dev.tarn.internal.vector.scan.ScanRequest;
import dev.tarn.internal.vector.scan.Table;
import dev.tarn.internal.vector.scan.TableSchema;
import dev.tarn.internal.vector.type.Field;
import dev.tarn.internal.vector.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;

/** The rows of {@code range(…)}, in order. */
final class RangeTable implements Table {
    private static final TableSchema SCHEMA = TableSchema.of(List.of(new Field("range", Type.Scalar.BIGINT)));

    private final RangeSource range;
    private final long rows;

    RangeTable(RangeSource range) {
        this.range = range;
        BigDecimal span = BigDecimal.valueOf(range.stop()).subtract(BigDecimal.valueOf(range.start()));
        BigDecimal steps = span.divide(BigDecimal.valueOf(range.step()), 0, RoundingMode.CEILING);
        this.rows = steps.max(BigDecimal.ZERO)
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .longValue();
    }

    @Override
    public String name() {
        return "range(" + range.start() + ", " + range.stop() + ", " + range.step() + ")";
    }

    @Override
    public TableSchema schema() {
        return SCHEMA;
    }

    @Override
    public long estimatedRows() {
        return rows;
    }

    @Override
    public boolean supportsFetch() {
        return false;
    }

    @Override
    public CompletableFuture<Scan> scan(ScanRequest request) {
        AtomicBoolean taken = new AtomicBoolean();
        return CompletableFuture.completedFuture(new Scan() {
            @Override
            public int parallelism() {
                return rows == 0 ? 0 : 1;
            }

            @Override
            public BatchReader newReader(Arena arena) {
                return taken.getAndSet(true) ? () -> Poll.Done.DONE : new Counter(request, arena);
            }

            @Override
            public Scan fetch(long[] rowIds, List<Integer> columns) {
                throw new UnsupportedOperationException("range has no row ids");
            }
        });
    }

    private final class Counter implements BatchReader {
        private final ScanRequest request;
        private final List<RowFilter> filters;
        private final LongVector numbers;
        private final int[] positions = new int[Batch.MAX_ROWS];
        private long done;

        Counter(ScanRequest request, Arena arena) {
            this.request = request;
            this.filters = request.conditions().stream()
                    .map(condition -> condition.newFilter(arena))
                    .toList();
            this.numbers = new LongVector(arena);
        }

        @Override
        public Poll poll() {
            int count = (int) Math.min(Batch.MAX_ROWS, rows - done);
            if (count == 0) {
                return Poll.Done.DONE;
            }
            numbers.clear();
            for (int i = 0; i < count; i++) {
                numbers.append(range.start() + range.step() * done++);
            }
            Column column = Column.flat(numbers);
            for (int i = 0; i < filters.size() && count > 0; i++) {
                int width = request.conditions().get(i).columns().size();
                count = filters.get(i).select(new Batch(Collections.nCopies(width, column), count), positions);
                column = column.select(Arrays.copyOf(positions, count), count);
            }
            return new Poll.Ready(
                    new Batch(Collections.nCopies(request.columns().size(), column), count));
        }
    }
}
