package dev.tarn.internal.storage.format.parquet.writer.chunk;

import dev.tarn.internal.storage.format.parquet.writer.encode.PageBytes;
import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import java.io.IOException;

/** Cuts a chunk's entries into pages without a dictionary, as they arrive. A full page ends where the next row starts. */
final class PlainPages {
    private final ColumnFormat format;
    private final EncodingBuffers buffers;
    private final StoredPages pages;
    private final ChunkBloom bloom;
    private final Levels levels;
    private final PageBytes values;
    private Extremes extremes = new Extremes();
    private int rows;
    private int present;

    PlainPages(ColumnFormat format, EncodingBuffers buffers, StoredPages pages, ChunkBloom bloom, Arena arena) {
        this.format = format;
        this.buffers = buffers;
        this.pages = pages;
        this.bloom = bloom;
        this.levels = new Levels(format, buffers, arena);
        this.values = new PageBytes(arena);
    }

    void add(Triplets entries) throws IOException {
        Vector source = entries.values().values();
        int[] ids = entries.values().ids();
        int width = format.plain().width();
        int pageRows = buffers.pageRows();
        int entry = 0;
        int value = 0;
        while (entry < entries.count()) {
            int firstEntry = entry;
            int firstValue = value;
            long room = buffers.pageBytes() - values.size();
            for (; entry < entries.count(); entry++) {
                if (entries.repetitions()[entry] == 0) {
                    if (rows == pageRows || room <= 0) {
                        break;
                    }
                    rows++;
                }
                if (format.hasValue(entries.definitions()[entry])) {
                    room -= source instanceof BytesVector bytes ? width + bytes.length(ids[value]) : width;
                    value++;
                }
            }
            levels.add(entries, firstEntry, entry);
            addValues(source, ids, firstValue, value);
            if (entry < entries.count()) {
                endPage();
            }
        }
    }

    private void addValues(Vector source, int[] ids, int from, int to) {
        extremes.add(source, ids, from, to);
        format.plain().encode(source, ids, from, to, values);
        bloom.add(source, ids, from, to);
        present += to - from;
    }

    void endPage() throws IOException {
        int entries = levels.size();
        if (entries == 0) {
            return;
        }
        extremes.addNulls(entries - present);
        pages.addPage(
                levels.encode(0, entries, present), format.isBoolean() ? asBits() : values, entries, rows, extremes);
        levels.clear();
        values.cleared();
        extremes = new Extremes();
        rows = 0;
        present = 0;
    }

    private PageBytes asBits() {
        PageBytes packed = buffers.values().cleared();
        for (int first = 0; first < present; first += Byte.SIZE) {
            int bits = 0;
            for (int bit = 0; bit < Math.min(Byte.SIZE, present - first); bit++) {
                bits |= values.buffer().byteAt((long) first + bit) << bit;
            }
            packed.write(bits);
        }
        return packed;
    }
}
