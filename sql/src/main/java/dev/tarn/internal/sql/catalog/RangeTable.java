package dev.tarn.internal.sql.catalog;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.BatchTable;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** The rows of a {@link RangeSource}, in order. */
final class RangeTable implements Table {
    private final TableSchema schema;

    private final RangeSource range;
    private final long rows;

    RangeTable(RangeSource range) {
        this.range = range;
        this.schema = TableSchema.of(List.of(new Field(range.function(), Type.Scalar.BIGINT)));
        BigDecimal span = BigDecimal.valueOf(range.stop()).subtract(BigDecimal.valueOf(range.start()));
        BigDecimal step = BigDecimal.valueOf(range.step());
        BigDecimal steps = range.includesStop()
                ? span.divide(step, 0, RoundingMode.FLOOR).add(BigDecimal.ONE)
                : span.divide(step, 0, RoundingMode.CEILING);
        this.rows = steps.max(BigDecimal.ZERO)
                .min(BigDecimal.valueOf(Long.MAX_VALUE))
                .longValue();
    }

    @Override
    public String name() {
        return range.function() + "(" + range.start() + ", " + range.stop() + ", " + range.step() + ")";
    }

    @Override
    public TableSchema schema() {
        return schema;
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
        return new BatchTable(name(), schema, rows, 1, () -> Counter::new).scan(request);
    }

    private final class Counter implements BatchReader {
        private final LongVector numbers;
        private long done;

        Counter(Arena arena) {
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
            return new Poll.Ready(Batch.flat(List.of(numbers), count));
        }
    }
}
