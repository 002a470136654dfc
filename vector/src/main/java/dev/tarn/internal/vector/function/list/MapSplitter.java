package dev.tarn.internal.vector.function.list;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.Buffer;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernels;
import dev.tarn.internal.vector.function.text.Needle;
import dev.tarn.internal.vector.function.text.Utf8;
import java.util.Arrays;

/** Writes a row of {@code str_to_map}. A key keeps the place of its first pair, and takes the value of its last. */
public final class MapSplitter implements Kernels.RowWriter {
    private final Needle pairSeparator = Needle.of(",");
    private final Needle keySeparator = Needle.of(":");
    private final ElementSet distinct = new ElementSet();
    private final BytesVector keys;

    /** For each key by its number, where its value begins, or -1 if it has none, and where that ends. */
    private long[] spans = new long[16];

    public MapSplitter(Arena arena) {
        keys = new BytesVector(arena);
    }

    @Override
    public void write(ArgumentRow in, Vector out) {
        if (in.count() > 1) {
            pairSeparator.set(in, 1);
        }
        if (in.count() > 2) {
            keySeparator.set(in, 2);
        }
        ListVector maps = (ListVector) out;
        StructVector entries = (StructVector) maps.elements();
        Buffer data = in.data(0);
        split(data, in.start(0), in.start(0) + in.length(0), entries.members().get(0));
        BytesVector values = (BytesVector) entries.members().get(1);
        for (int at = 0; at < 2 * distinct.size(); at += 2) {
            if (spans[at] < 0) {
                values.appendNull();
            } else {
                values.append(data, spans[at], (int) (spans[at + 1] - spans[at]));
            }
        }
        entries.extend(distinct.size());
        maps.endList();
    }

    private void split(Buffer data, long from, long end, Vector newKeys) {
        keys.clear();
        distinct.clear();
        long start = from;
        for (long next = nextSeparator(data, start, end); next >= 0; next = nextSeparator(data, start, end)) {
            note(data, start, next, newKeys);
            start = next + pairSeparator.length();
        }
        note(data, start, end, newKeys);
    }

    /** An empty separator follows every character. */
    private long nextSeparator(Buffer data, long start, long end) {
        if (pairSeparator.length() > 0) {
            return pairSeparator.find(data, start, end);
        }
        return start < end ? Utf8.skip(data, start, end, 1) : -1;
    }

    private void note(Buffer data, long start, long end, Vector newKeys) {
        long separator = keySeparator.find(data, start, end);
        int index = keys.size();
        keys.append(data, start, (int) ((separator < 0 ? end : separator) - start));
        boolean isNew = distinct.add(keys, index);
        if (isNew) {
            newKeys.append(keys, index);
        }
        int at = 2 * (isNew ? distinct.size() - 1 : distinct.find(keys, index));
        if (at == spans.length) {
            spans = Arrays.copyOf(spans, 2 * at);
        }
        spans[at] = separator < 0 ? -1 : separator + keySeparator.length();
        spans[at + 1] = end;
    }
}
