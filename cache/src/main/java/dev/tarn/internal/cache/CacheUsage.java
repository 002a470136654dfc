package dev.tarn.internal.cache;

/**
 * How full a cache is, and how well it has served since it was opened.
 *
 * @param errors failures that it survived, such as a full disk or a wrong checksum
 */
public record CacheUsage(long entries, long bytes, long limit, long hits, long misses, long errors) {
    public static final CacheUsage NONE = new CacheUsage(0, 0, 0, 0, 0, 0);
}
