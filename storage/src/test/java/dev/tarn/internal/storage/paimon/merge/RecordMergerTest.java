package dev.tarn.internal.storage.paimon.merge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.paimon.schema.Schema;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.DataTypes;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RecordMergerTest {
    private static final long INSERT = 0;
    private static final long DELETE = 3;

    /** Key, value, sequence number and kind. */
    private static final long[][] RECORDS = {
        {1, 5, 0, INSERT},
        {2, 1, 1, INSERT},
        {2, 2, 4, INSERT},
        {2, 4, 9, INSERT},
        {3, 7, 2, DELETE},
        {4, 8, 3, INSERT},
        {5, 9, 5, INSERT},
        {5, 3, 6, DELETE},
        {6, 1, 7, INSERT}
    };

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 4, 5, 9})
    void sumsEachKeyWhereverTheBatchesEnd(int batchRows) {
        assertThat(merge(Map.of("merge-engine", "aggregation", "fields.v.aggregate-function", "sum"), batchRows))
                .containsExactly(
                        List.of(1L, 5L, 0L, INSERT),
                        List.of(2L, 7L, 9L, INSERT),
                        List.of(3L, 7L, 2L, DELETE),
                        List.of(4L, 8L, 3L, INSERT),
                        List.of(5L, 6L, 6L, INSERT),
                        List.of(6L, 1L, 7L, INSERT));
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 9})
    void keepsTheFirstRowOfAKeyThatSpansBatches(int batchRows) {
        assertThat(merge(Map.of("merge-engine", "first-row", "ignore-delete", "true"), batchRows))
                .contains(List.of(2L, 1L, 1L, INSERT), List.of(5L, 9L, 5L, INSERT))
                .hasSize(6);
    }

    private static List<List<Object>> merge(Map<String, String> options, int batchRows) {
        Schema schema = Schema.newBuilder()
                .column("k", DataTypes.BIGINT())
                .column("v", DataTypes.BIGINT())
                .primaryKey("k")
                .options(options)
                .build();
        List<List<Object>> results = new ArrayList<>();
        try (MemoryBudget budget = new MemoryBudget(64 << 20);
                Arena arena = budget.newArena()) {
            RecordMerger merger = new RecordMerger(TableSchema.create(0, schema), arena);
            RowStore lent = new RowStore(
                    List.of(Type.Scalar.BIGINT, Type.Scalar.BIGINT, Type.Scalar.BIGINT, Type.Scalar.TINYINT), arena);
            for (int from = 0; from < RECORDS.length; from += batchRows) {
                List<long[]> some = List.of(RECORDS).subList(from, Math.min(RECORDS.length, from + batchRows));
                lent.refill(some.size(), vectors -> {
                    for (long[] record : some) {
                        for (int column = 0; column < record.length; column++) {
                            vectors.get(column).appendValue(record[column]);
                        }
                    }
                });
                collect(merger.add(lent.batchAt(0)), results);
            }
            collect(merger.finish(), results);
        }
        return results;
    }

    private static void collect(Batch batch, List<List<Object>> into) {
        for (int row = 0; row < batch.rows(); row++) {
            int position = row;
            into.add(batch.columns().stream()
                    .map(column -> column.getValue(position))
                    .toList());
        }
    }
}
