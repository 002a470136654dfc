package dev.tarn.internal.vector.function.aggregate.state;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Bytes;
import java.nio.ByteBuffer;

/** An accumulator that has no state but its words. */
public abstract class WordsAccumulator extends FlatAccumulator implements Portable {
    protected WordsAccumulator(int words, Arena arena) {
        super(words, arena);
    }

    @Override
    public final Object save(int group) {
        ByteBuffer saved = ByteBuffer.allocate(words * Long.BYTES);
        for (int word = 0; word < words; word++) {
            saved.putLong(state.getLong(group * words + word));
        }
        return new Bytes(saved.array());
    }

    @Override
    public final void load(int group, Object saved) {
        ByteBuffer bytes = ByteBuffer.wrap(((Bytes) saved).array());
        for (int word = 0; word < words; word++) {
            state.setLong(group * words + word, bytes.getLong());
        }
    }
}
