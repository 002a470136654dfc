package dev.tarn.internal.vector.data.batch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class HashesTest {
    @Test
    void aRowHashesAlikeWhetherOrNotOthersAreNull() {
        Type inner = new Type.RowOf(List.of(new Field("text", Type.Scalar.VARCHAR)));
        Type type = new Type.RowOf(List.of(new Field("number", Type.Scalar.BIGINT), new Field("inner", inner)));
        try (MemoryBudget budget = new MemoryBudget(1 << 20);
                Arena arena = budget.newArena()) {
            Vector values = Vector.create(type, arena);
            values.appendValue(List.of(1L, List.of(Bytes.utf8("a"))));
            values.appendValue(Arrays.asList(null, List.of(Bytes.utf8("a longer text"))));
            Batch reversed = new Batch(List.of(new Column(values, new int[] {1, 0})), 2);
            long[] byMember = new long[2];
            Hashes.ofRows(reversed, byMember);

            values.appendNull();
            long[] byRow = new long[2];
            Hashes.ofRows(reversed, byRow);

            assertThat(byMember).isEqualTo(byRow).doesNotHaveDuplicates();
        }
    }
}
