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
}
