package dev.tarn.internal.vector.data.json;

import dev.tarn.internal.vector.data.batch.Vector;

/** Makes an SQL value of a value in a document. For one thread. */
@FunctionalInterface
public interface JsonReader {
    /** Appends exactly one value, which may be NULL. */
    void read(JsonDocument json, int value, Vector out);
}
