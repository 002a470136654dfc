/** Plain Parquet files as a table, for {@code read_parquet}. */
@NullMarked
package dev.tarn.internal.storage.lake;

import org.jspecify.annotations.NullMarked;
