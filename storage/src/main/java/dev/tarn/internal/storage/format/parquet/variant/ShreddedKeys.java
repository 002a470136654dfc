package dev.tarn.internal.storage.format.parquet.variant;

import dev.tarn.internal.vector.data.memory.PerValue;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.variant.VariantMetadata;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** The keys of an object that have columns of their own. */
public final class ShreddedKeys {
    public static final int ABSENT = -1;

    private final byte[][] keys;
    private final int[] sorted;

    public ShreddedKeys(List<String> names) {
        List<Bytes> encoded = names.stream().map(Bytes::utf8).toList();
        this.keys = encoded.stream().map(Bytes::array).toArray(byte[][]::new);
        this.sorted = IntStream.range(0, keys.length)
                .boxed()
                .sorted(Comparator.comparing(encoded::get))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    byte[] get(int place) {
        return keys[place];
    }

    /** Returns the place among the names of a key in some metadata, or {@link #ABSENT}. It tries {@code likely} first. */
    @PerValue
    public int find(VariantMetadata metadata, int id, int likely) {
        if (likely < keys.length && metadata.compare(id, keys[likely]) == 0) {
            return likely;
        }
        int low = 0;
        int high = keys.length - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int order = metadata.compare(id, keys[sorted[middle]]);
            if (order == 0) {
                return sorted[middle];
            } else if (order < 0) {
                high = middle - 1;
            } else {
                low = middle + 1;
            }
        }
        return ABSENT;
    }
}
