package dev.tarn.internal.cache;

/** The {@code index}th block of the source that has this identity. */
record BlockKey(Object source, long index) {}
