/**
 * Writes batches as Parquet, with the physical types and the shapes of nested columns that Paimon's own writer gives them.
 *
 * <p>A row group is encoded in memory and then written. The page indexes and bloom filters of all row groups
 * lie just before the footer.
 */
@NullMarked
package dev.tarn.internal.storage.format.parquet.writer;

import org.jspecify.annotations.NullMarked;
