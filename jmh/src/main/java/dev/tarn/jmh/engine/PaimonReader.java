package dev.tarn.jmh.engine;

import static java.util.Objects.requireNonNull;

import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.paimon.data.BinaryString;
import org.apache.paimon.data.Decimal;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.data.Timestamp;
import org.apache.paimon.table.source.ReadBuilder;
import org.apache.paimon.table.source.Split;
import org.apache.paimon.types.RowType;
import org.jspecify.annotations.Nullable;

/** Answers the first page with Paimon's Java reader, in two steps: the devices, then their events. */
public final class PaimonReader implements Engine, AutoCloseable {
    private static final Comparator<List<@Nullable Object>> OLDEST_FIRST =
            Comparator.<List<@Nullable Object>, LocalDateTime>comparing(row -> (LocalDateTime) value(row, "ts"))
                    .thenComparing(row -> (Long) value(row, "event_id"));

    private final LakeFiles lake;
    private final ExecutorService readers;

    public PaimonReader(LakeFiles lake, int threads) {
        this.lake = lake;
        readers = Executors.newFixedThreadPool(threads);
    }

    @Override
    public String name() {
        return "Paimon's reader";
    }

    @Override
    public Callable<Answer> prepare(String sql, int user) {
        return () -> {
            List<String> devices = read(FirstPage.devices(lake, user), List.of("device_id")).stream()
                    .map(row -> String.valueOf(row.get(0)))
                    .toList();
            return new Answer(read(FirstPage.events(lake, devices), FirstPage.COLUMNS).stream()
                    .sorted(OLDEST_FIRST.reversed())
                    .limit(FirstPage.ROWS)
                    .toList());
        };
    }

    private static Object value(List<@Nullable Object> row, String column) {
        return requireNonNull(row.get(FirstPage.COLUMNS.indexOf(column)));
    }

    /** Reads the splits in parallel. Only matching rows become Java objects. */
    private List<List<@Nullable Object>> read(ReadBuilder builder, List<String> columns)
            throws InterruptedException, ExecutionException {
        RowType type = builder.readType();
        List<InternalRow.FieldGetter> getters = columns.stream()
                .map(type::getFieldIndex)
                .map(index -> InternalRow.createFieldGetter(type.getTypeAt(index), index))
                .toList();
        List<Future<List<List<@Nullable Object>>>> parts = new ArrayList<>();
        for (Split split : builder.newScan().plan().splits()) {
            parts.add(readers.submit(() -> {
                List<List<@Nullable Object>> rows = new ArrayList<>();
                builder.newRead()
                        .executeFilter()
                        .createReader(split)
                        .forEachRemaining(row -> rows.add(getters.stream()
                                .map(getter -> toJava(getter.getFieldOrNull(row)))
                                .toList()));
                return rows;
            }));
        }
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (Future<List<List<@Nullable Object>>> part : parts) {
            rows.addAll(part.get());
        }
        return rows;
    }

    private static @Nullable Object toJava(@Nullable Object value) {
        if (value instanceof Timestamp timestamp) {
            return timestamp.toLocalDateTime();
        }
        if (value instanceof Decimal decimal) {
            return decimal.toBigDecimal();
        }
        return value instanceof BinaryString ? value.toString() : value;
    }

    @Override
    public void close() {
        readers.shutdownNow();
    }
}
