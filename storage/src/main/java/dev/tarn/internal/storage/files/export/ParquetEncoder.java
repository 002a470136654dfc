package dev.tarn.internal.storage.files.export;

import dev.tarn.internal.storage.format.parquet.variant.Shredding;
import dev.tarn.internal.storage.format.parquet.writer.FileLayout;
import dev.tarn.internal.storage.format.parquet.writer.FileLayout.Sizes;
import dev.tarn.internal.storage.format.parquet.writer.OutputColumn;
import dev.tarn.internal.storage.format.parquet.writer.ParquetWriter;
import dev.tarn.internal.storage.format.parquet.writer.chunk.ChunkOptions;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.table.Shortcut;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.parquet.format.CompressionCodec;

/** Writes Parquet. A file has the types that a table would have, but keeps nanoseconds as the format does. */
final class ParquetEncoder implements Encoder {
    private static final int ZSTD_LEVEL = 3;

    /** A row group waits in memory until it is complete, and gets this part of the budget, or less if many are open. */
    private static final int ROW_GROUP_SHARE = 16;

    private final ParquetWriter writer;
    private final Arena arena;

    private ParquetEncoder(ParquetWriter writer, Arena arena) {
        this.arena = arena;
        this.writer = writer;
    }

    /** @param annotatesVariants false for Spark 4.0, whose Parquet library fails on an annotation that it does not know */
    static Factory factory(
            List<Field> fields, String compression, boolean annotatesVariants, Set<Shortcut> shortcuts, int writers) {
        Shredding shredding = shortcuts.contains(Shortcut.VARIANT_SHREDDING) ? Shredding.INFERRED : Shredding.NONE;
        List<OutputColumn> columns = fields.stream().map(OutputColumn::of).toList();
        ChunkOptions chunks = ChunkOptions.defaults(CompressionCodec.valueOf(compression.toUpperCase(Locale.ROOT)));
        return (out, arena) -> {
            FileLayout layout = new FileLayout(
                    columns,
                    List.of(),
                    FileLayout.TimeTypes.NANOSECONDS,
                    leaf -> chunks,
                    ZSTD_LEVEL,
                    sizes(arena, writers));
            Shredding affordable = shredding.within(layout.sizes().rowGroupBytes());
            FileLayout chosen = annotatesVariants ? layout.withShredding(affordable) : layout.withSparkVariants();
            return new ParquetEncoder(new ParquetWriter(chosen, out, arena), arena);
        };
    }

    private static Sizes sizes(Arena arena, int writers) {
        Sizes usual = Sizes.FOR_SCANS;
        long rowGroupBytes =
                Math.min(usual.rowGroupBytes(), arena.budget().limit() / Math.max(ROW_GROUP_SHARE, 4 * writers));
        return new Sizes(rowGroupBytes, usual.pageBytes(), usual.pageRows());
    }

    @Override
    public Part newPart() {
        ParquetWriter own = writer.fork(arena.newChild());
        return new Part() {
            @Override
            public void write(Batch batch) throws IOException {
                for (int next = 0; next < batch.rows(); ) {
                    next = own.write(batch, next, batch.rows());
                }
            }

            @Override
            public void finish() throws IOException {
                own.flush();
            }
        };
    }

    @Override
    public void finish() throws IOException {
        writer.finish();
    }
}
