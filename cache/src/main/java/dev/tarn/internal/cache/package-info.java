/** Pinned byte blocks in memory, on disk, or fetched from a source. Knows no file format; start at {@link dev.tarn.internal.cache.BlockCache}. */
@NullMarked
package dev.tarn.internal.cache;

import org.jspecify.annotations.NullMarked;
