package dev.tarn.internal.vector.operator.spill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.testing.Batches;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpillFileTest {
    @Test
    void chunksOfManyWindowsComeBackWhole(@TempDir Path directory) {
        List<Type> types = List.of(Type.Scalar.VARCHAR, new Type.MapOf(Type.Scalar.BIGINT, Type.Scalar.VARCHAR));
        List<Object> entries = LongStream.range(0, 70_001)
                .<Object>mapToObj(key -> Arrays.asList(key, key % 7 == 0 ? null : Bytes.utf8("v" + key)))
                .toList();
        try (MemoryBudget budget = new MemoryBudget(64 << 20);
                Arena arena = budget.newArena()) {
            SpillFile file = new Spill(directory).newFile(arena);
            RowStore store = new RowStore(types, arena);
            // Each length puts the ints at another place against the window's end.
            List<List<List<Object>>> contents = List.of("", "a", "ab", "abc").stream()
                    .map(text -> List.of(List.<Object>of(Bytes.utf8(text), entries), Arrays.asList(null, null)))
                    .toList();
            List<SpillFile.Chunk> chunks = contents.stream()
                    .map(rows -> {
                        store.clear();
                        store.append(Batches.of(types, rows, arena));
                        return file.write(store);
                    })
                    .toList();
            for (int i = 0; i < chunks.size(); i++) {
                file.read(chunks.get(i), store);
                assertThat(Batches.rows(store.batchAt(0))).isEqualTo(contents.get(i));
            }
        }
    }

    @Test
    void anyRangeOfRowsComesBackAlone(@TempDir Path directory) {
        Type texts = new Type.ArrayOf(Type.Scalar.VARCHAR);
        List<Type> types = List.of(Type.Scalar.BIGINT, Type.Scalar.VARCHAR, new Type.MapOf(Type.Scalar.BIGINT, texts));
        List<List<Object>> rows =
                LongStream.range(0, 40).mapToObj(SpillFileTest::nestedRow).toList();
        try (MemoryBudget budget = new MemoryBudget(64 << 20);
                Arena arena = budget.newArena()) {
            SpillFile file = new Spill(directory).newFile(arena);
            RowStore all = new RowStore(types, arena);
            RowStore some = new RowStore(types, arena);
            all.append(Batches.of(types, rows, arena));
            for (int from = 0; from < rows.size(); from++) {
                for (int to = from + 1; to <= rows.size(); to++) {
                    file.read(file.write(all, from, to), some);
                    assertThat(Batches.rows(some.batchAt(0))).isEqualTo(rows.subList(from, to));
                }
            }
        }
    }

    private static List<Object> nestedRow(long row) {
        List<Object> entries = LongStream.range(0, row % 4)
                .<Object>mapToObj(key ->
                        Arrays.asList(key, key == 1 ? null : Arrays.asList(Bytes.utf8("v" + row), null)))
                .toList();
        return Arrays.asList(
                row % 3 == 0 ? null : row,
                row % 5 == 0 ? null : Bytes.utf8("x".repeat((int) row % 7)),
                row % 11 == 0 ? null : entries);
    }
}
