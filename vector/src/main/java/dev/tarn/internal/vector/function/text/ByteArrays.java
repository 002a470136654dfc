package dev.tarn.internal.vector.function.text;

import dev.tarn.internal.vector.expression.kernel.ArgumentRow;

/** Lends arrays to libraries that take only whole ones. It keeps one of each short length, so that rows make no garbage. */
public final class ByteArrays {
    private static final int LONGEST_KEPT = 512;

    private final byte[][] kept = new byte[LONGEST_KEPT + 1][];

    /** Returns an array with anything in it, which is lent until the next call. */
    public byte[] ofLength(int length) {
        if (length > LONGEST_KEPT) {
            return new byte[length];
        }
        if (kept[length] == null) {
            kept[length] = new byte[length];
        }
        return kept[length];
    }

    /** Lends a copy of the first argument. */
    public byte[] copyOf(ArgumentRow in) {
        byte[] bytes = ofLength(in.length(0));
        in.data(0).read(in.start(0), bytes, 0, bytes.length);
        return bytes;
    }
}
