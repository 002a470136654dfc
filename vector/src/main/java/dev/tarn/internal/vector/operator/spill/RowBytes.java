package dev.tarn.internal.vector.operator.spill;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/** Batches as bytes, for another process that runs the same build of Tarn. Two such strings end to end are one. */
public final class RowBytes {
    private static final int HEADER_BYTES = 2 * Integer.BYTES;

    private RowBytes() {}

    public static void write(Batch batch, List<Type> types, Arena arena, ByteArrayOutputStream out) {
        try (RowStore copy = new RowStore(types, arena)) {
            copy.append(batch);
            byte[] chunk = ChunkFormat.encode(copy).array();
            out.writeBytes(ByteBuffer.allocate(HEADER_BYTES)
                    .putInt(batch.rows())
                    .putInt(chunk.length)
                    .array());
            out.writeBytes(chunk);
        }
    }

    /** Lends each batch to {@code reader}. */
    public static void read(byte[] bytes, List<Type> types, Arena arena, Consumer<Batch> reader) {
        try (RowStore buffer = new RowStore(types, arena)) {
            for (ByteBuffer in = ByteBuffer.wrap(bytes); in.hasRemaining(); ) {
                int rows = in.getInt();
                int length = in.getInt();
                ByteBuffer chunk = in.slice(in.position(), length);
                in.position(in.position() + length);
                buffer.refill(rows, vectors -> ChunkFormat.decode(chunk, vectors));
                reader.accept(buffer.batchAt(0));
            }
        }
    }
}
