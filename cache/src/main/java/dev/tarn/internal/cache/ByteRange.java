package dev.tarn.internal.cache;

/** A stretch of a source, which may be empty. */
public record ByteRange(long offset, long length) {
    public ByteRange {
        if (offset < 0 || length < 0 || offset + length < 0) {
            throw new IllegalArgumentException("%d bytes at offset %d".formatted(length, offset));
        }
    }

    /** Returns the offset after the last byte. */
    public long end() {
        return offset + length;
    }
}
