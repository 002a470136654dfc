package dev.tarn.internal.cache;

/** Where bytes came from. */
public enum Tier {
    MEMORY,
    DISK,
    SOURCE
}
