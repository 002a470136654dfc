package dev.tarn.internal.vector.function.number;

import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;

/** The bin of a histogram for what falls in no other. */
public final class OtherBin {
    private OtherBin() {}

    /** Returns its key, among integers, doubles or texts. */
    public static Object key(Type type) {
        return switch ((Type.Scalar) type) {
            case TINYINT -> (long) Byte.MAX_VALUE;
            case SMALLINT -> (long) Short.MAX_VALUE;
            case INTEGER -> (long) Integer.MAX_VALUE;
            case BIGINT -> Long.MAX_VALUE;
            case VARCHAR -> Bytes.utf8("");
            default -> Double.POSITIVE_INFINITY;
        };
    }
}
