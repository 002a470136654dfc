package dev.tarn.internal.vector.data.variant;

/** What a value inside a VARIANT is, however many bytes it was written in. */
public enum VariantKind {
    NULL,
    BOOLEAN,
    INTEGER,
    DECIMAL,
    FLOAT,
    DOUBLE,
    /** Days since 1970-01-01. */
    DATE,
    /** Microseconds since midnight. */
    TIME,
    /** A wall-clock reading in microseconds. */
    TIMESTAMP,
    /** An instant in microseconds. */
    INSTANT,
    TIMESTAMP_NANOS,
    INSTANT_NANOS,
    STRING,
    BINARY,
    UUID,
    OBJECT,
    ARRAY;

    public boolean isContainer() {
        return this == OBJECT || this == ARRAY;
    }

    public boolean isNumber() {
        return this == INTEGER || this == DECIMAL || this == FLOAT || this == DOUBLE;
    }
}
