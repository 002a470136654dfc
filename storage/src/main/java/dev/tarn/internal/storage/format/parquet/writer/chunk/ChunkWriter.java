package dev.tarn.internal.storage.format.parquet.writer.chunk;

import dev.tarn.internal.storage.format.parquet.writer.encode.Ranks;
import dev.tarn.internal.vector.data.memory.Arena;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Encodes one leaf of one row group, with a dictionary for as long as that promises to pay. */
public final class ChunkWriter {
    private final ColumnFormat format;
    private final EncodingBuffers buffers;
    private final StoredPages pages;
    private final ChunkBloom bloom;
    private final PlainPages plain;
    private @Nullable ChunkDictionary dictionary;

    public ChunkWriter(ColumnFormat format, boolean tryDictionary, EncodingBuffers buffers, Arena arena) {
        this.format = format;
        this.buffers = buffers;
        this.bloom = new ChunkBloom(format, buffers.small(), arena);
        this.pages = new StoredPages(format, buffers, bloom, arena);
        this.plain = new PlainPages(format, buffers, pages, bloom, arena);
        this.dictionary = tryDictionary && format.options().dictionaryBytes() > 0 && !format.isBoolean()
                ? new ChunkDictionary(format, buffers, arena)
                : null;
    }

    public void add(Triplets entries) throws IOException {
        Triplets held = format.isFloating()
                ? entries.withValues(Ranks.of(entries.values(), entries.present(), buffers.ranks()))
                : entries;
        if (dictionary == null) {
            plain.add(held);
            return;
        }
        dictionary.add(held);
        if (dictionary.isHopeless()) {
            dictionary.giveUp(plain);
            dictionary.close();
            dictionary = null;
        }
    }

    /** Makes the last pages, and returns them all. */
    public StoredPages finish() throws IOException {
        if (dictionary != null) {
            if (dictionary.pays()) {
                dictionary.writePages(pages, bloom);
            } else {
                dictionary.giveUp(plain);
            }
            dictionary.close();
        }
        plain.endPage();
        return pages;
    }
}
