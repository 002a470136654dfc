/**
 * Brings the rows of a write together by where they go, in memory or on disk.
 *
 * <p>A <em>destination</em> is one bucket of one partition, as a number in a row's last column. There may be millions.
 * Rows wait either in {@link Lanes}, a fixed number of hash partitions, or in {@link SortedRuns}, which several workers can
 * read at once even if all rows have one destination.
 */
@NullMarked
package dev.tarn.internal.storage.paimon.shuffle;

import org.jspecify.annotations.NullMarked;
