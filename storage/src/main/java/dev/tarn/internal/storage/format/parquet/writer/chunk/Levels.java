package dev.tarn.internal.storage.format.parquet.writer.chunk;

import dev.tarn.internal.storage.format.parquet.writer.encode.HybridEncoder;
import dev.tarn.internal.storage.format.parquet.writer.encode.PageBytes;
import dev.tarn.internal.vector.data.memory.Arena;

/** The repetition and definition levels of the entries of one leaf that wait for their page, a byte each. */
final class Levels {
    private final ColumnFormat format;
    private final EncodingBuffers buffers;
    private final PageBytes repetitions;
    private final PageBytes definitions;

    Levels(ColumnFormat format, EncodingBuffers buffers, Arena arena) {
        this.format = format;
        this.buffers = buffers;
        this.repetitions = new PageBytes(arena);
        this.definitions = new PageBytes(arena);
    }

    int size() {
        return Math.toIntExact(definitions.size());
    }

    void add(Triplets entries, int from, int to) {
        if (format.isRepeated()) {
            repetitions.write(entries.repetitions(), from, to - from);
        }
        definitions.write(entries.definitions(), from, to - from);
    }

    void clear() {
        repetitions.cleared();
        definitions.cleared();
    }

    byte repetition(int entry) {
        return format.isRepeated() ? repetitions.buffer().byteAt(entry) : 0;
    }

    byte definition(int entry) {
        return definitions.buffer().byteAt(entry);
    }

    /** Returns the start of a data page for some entries, of which {@code present} have a value. It is valid until the next call. */
    PageBytes encode(int first, int count, int present) {
        PageBytes out = buffers.levels().cleared();
        if (format.isRepeated()) {
            encode(repetitions, first, count, format.maxRepetition(), false, out);
        }
        if (format.maxDefinition() > 0) {
            encode(definitions, first, count, format.maxDefinition(), present == count, out);
        }
        return out;
    }

    private void encode(PageBytes levels, int first, int count, int highest, boolean allHighest, PageBytes out) {
        int bitWidth = HybridEncoder.widthOf(highest);
        long length = out.extend(Integer.BYTES);
        if (allHighest) {
            HybridEncoder.writeRun(highest, count, bitWidth, out);
        } else {
            HybridEncoder.encode(
                    (from, taken, into) -> {
                        for (int i = 0; i < taken; i++) {
                            into[i] = Byte.toUnsignedInt(levels.buffer().byteAt((long) first + from + i));
                        }
                    },
                    count,
                    bitWidth,
                    buffers.ints(),
                    out);
        }
        out.setInt(length, Math.toIntExact(out.size() - length - Integer.BYTES));
    }
}
