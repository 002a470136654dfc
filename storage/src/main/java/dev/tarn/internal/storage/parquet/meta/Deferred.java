package dev.tarn.internal.storage.parquet.meta;

import org.jspecify.annotations.Nullable;

/** Metadata that lies outside the footer. The first reader to need it parses it, and it then stays with the footer. */
public final class Deferred<T> {
    private final long offset;
    private final int length;
    private volatile @Nullable T value;

    Deferred(long offset, int length) {
        this.offset = offset;
        this.length = length;
    }

    public long offset() {
        return offset;
    }

    public int length() {
        return length;
    }

    public @Nullable T get() {
        return value;
    }

    public void set(T parsed) {
        value = parsed;
    }
}
