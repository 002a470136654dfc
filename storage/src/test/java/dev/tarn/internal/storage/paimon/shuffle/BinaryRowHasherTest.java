package dev.tarn.internal.storage.paimon.shuffle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.storage.paimon.append.RandomRows;
import dev.tarn.internal.storage.paimon.catalog.Lake;
import dev.tarn.internal.storage.paimon.rows.PaimonTypes;
import dev.tarn.internal.storage.paimon.rows.RowConverter;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.table.TableSchema;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.paimon.data.serializer.InternalRowSerializer;
import org.apache.paimon.types.DataType;
import org.apache.paimon.types.RowType;
import org.junit.jupiter.api.Test;

class BinaryRowHasherTest {
    private static final int ROWS = 200;

    /** Keys of more than 56 columns have a second word of NULL bits. */
    @Test
    void agreesWithPaimonOnKeysOfEveryType() {
        TableSchema schema = Lake.schema(RandomRows.COLUMNS, "", "");
        RowType table =
                RowType.of(schema.columns().stream().map(PaimonTypes::toPaimon).toArray(DataType[]::new));
        Random random = new Random(1);
        try (MemoryBudget budget = new MemoryBudget(64 << 20);
                Arena arena = budget.newArena()) {
            for (int round = 0; round < 60; round++) {
                List<Integer> key = random.ints(round % 10 == 0 ? 70 : 1 + random.nextInt(4), 0, table.getFieldCount())
                        .boxed()
                        .toList();
                List<Vector> columns = Vector.createAll(Field.types(schema.fields()), arena);
                for (List<Object> row : RandomRows.of(schema.columns(), ROWS, random)) {
                    IntStream.range(0, row.size()).forEach(i -> columns.get(i).appendValue(row.get(i)));
                }
                Batch keys = Batch.flat(columns, ROWS).project(key);
                RowType type = RowType.of(key.stream().map(table::getTypeAt).toArray(DataType[]::new));
                RowConverter converter = RowConverter.ofStoredRows(type);
                InternalRowSerializer binary = new InternalRowSerializer(type);

                int[] hashes = new BinaryRowHasher(key.stream()
                                .map(i -> schema.fields().get(i).type())
                                .toList())
                        .hash(keys);

                assertThat(Arrays.copyOf(hashes, ROWS))
                        .as("%s", type)
                        .isEqualTo(IntStream.range(0, ROWS)
                                .map(row -> binary.toBinaryRow(converter.convert(keys, row))
                                        .hashCode())
                                .toArray());
            }
        }
    }
}
