package dev.tarn.internal.vector.function.aggregate.sketch;

import dev.tarn.internal.vector.function.aggregate.collect.Fractions;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.apache.datasketches.kll.KllDoublesSketch;
import org.apache.datasketches.memory.Memory;
import org.jspecify.annotations.Nullable;

/** A KLL sketch that begins as a list of its values. The sketch itself takes 3 KiB even when empty, and most groups are small. */
final class QuantileSketch {
    /** Ranks are then within about 0.7%. */
    private static final int ACCURACY = 400;

    private static final int MOST_LISTED = 256;
    private static final int SKETCH_OBJECT_BYTES = 256;

    private double[] listed = new double[4];
    private int count;
    private @Nullable KllDoublesSketch sketch;

    /** Takes what {@link #toBytes} gave. */
    static QuantileSketch of(byte[] bytes) {
        QuantileSketch read = new QuantileSketch();
        ByteBuffer in = ByteBuffer.wrap(bytes);
        for (int left = in.getInt(); left > 0; left--) {
            read.update(in.getDouble());
        }
        if (in.hasRemaining()) {
            read.sketch = KllDoublesSketch.heapify(Memory.wrap(Arrays.copyOfRange(bytes, in.position(), bytes.length)));
        }
        return read;
    }

    byte[] toBytes() {
        byte[] large = sketch == null ? new byte[0] : sketch.toByteArray();
        ByteBuffer out = ByteBuffer.allocate(Integer.BYTES + count * Double.BYTES + large.length)
                .putInt(count);
        Arrays.stream(listed, 0, count).forEach(out::putDouble);
        return out.put(large).array();
    }

    void update(double value) {
        if (Double.isNaN(value)) {
            return;
        }
        if (sketch != null || count == MOST_LISTED) {
            grown().update(value);
            return;
        }
        if (count == listed.length) {
            listed = Arrays.copyOf(listed, 2 * count);
        }
        listed[count++] = value;
    }

    void merge(QuantileSketch other) {
        if (other.sketch != null) {
            grown().merge(other.sketch);
        }
        for (int i = 0; i < other.count; i++) {
            update(other.listed[i]);
        }
    }

    /** Returns null if there is no value but NaN. */
    @Nullable
    Double quantile(double fraction) {
        if (sketch == null) {
            Arrays.sort(listed, 0, count);
            return count == 0 ? null : listed[Math.max(1, Fractions.shareOf(count, fraction)) - 1];
        }
        // A sketch keeps the sorted view that it is asked through, so a copy is asked.
        KllDoublesSketch all = KllDoublesSketch.newHeapInstance(ACCURACY);
        all.merge(sketch);
        return all.getQuantile(fraction);
    }

    /** A sketch starts with room for its lowest level, and grows to three times that. */
    long bytes() {
        return sketch == null
                ? (long) listed.length * Double.BYTES
                : SKETCH_OBJECT_BYTES + (sketch.isEstimationMode() ? 3L : 1L) * ACCURACY * Double.BYTES;
    }

    private KllDoublesSketch grown() {
        if (sketch == null) {
            sketch = KllDoublesSketch.newHeapInstance(ACCURACY);
            for (int i = 0; i < count; i++) {
                sketch.update(listed[i]);
            }
            listed = new double[0];
            count = 0;
        }
        return sketch;
    }
}
