package dev.tarn.internal.cache;

/** Why bytes are read, which decides what the tiers do with them. */
public enum Reading {
    /** A few bytes that are likely to be wanted again. */
    LOOKUP,
    /** Many bytes, which never take the place on disk of those that lookups use. */
    SCAN,
    /** Like a lookup, but the disk tier gets even the blocks that are in memory. */
    WARMING,
    /** Straight from the source, leaving nothing behind. */
    UNCACHED
}
