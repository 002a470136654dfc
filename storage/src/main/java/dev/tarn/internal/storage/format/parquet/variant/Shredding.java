package dev.tarn.internal.storage.format.parquet.variant;

import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.data.type.Type;
import java.util.Map;

/**
 * How a writer chooses the paths of a VARIANT that get typed columns. The choice is a <em>shape</em>, spelled as a type: a ROW
 * for an object, an ARRAY for an array, and VARIANT for what stays encoded.
 *
 * @param declared the shapes of top-level columns, by name
 * @param sampleRows how many of a file's first rows the other shapes are inferred from; with 0 there are no others
 * @param maxFields how many paths the inferred shapes of a file may have in all
 * @param minShare the part of the rows that must have a path
 */
public record Shredding(Map<String, Type> declared, int sampleRows, int maxFields, int maxDepth, double minShare) {
    public static final Shredding NONE = declared(Map.of());

    /** Within the limits that Paimon has by default. */
    public static final Shredding INFERRED = new Shredding(Map.of(), 4096, 300, 50, 0.1);

    /** Roughly what the two leaves of a path hold while a row group is encoded, however few its rows. */
    private static final long FIELD_BYTES = 64 << 10;

    public static Shredding declared(Map<String, Type> shapes) {
        return new Shredding(shapes, 0, 0, 0, 1);
    }

    /** Returns the same with no more paths than some memory has room for, or than a reader takes. */
    public Shredding within(long bytes) {
        int fields = (int) Math.min(maxFields, Math.min(bytes / FIELD_BYTES, Limits.COLUMNS / 4));
        return new Shredding(declared, sampleRows, fields, maxDepth, minShare);
    }
}
