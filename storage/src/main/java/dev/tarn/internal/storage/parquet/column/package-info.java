/** Reads chosen rows of a row group's columns into vectors. */
@NullMarked
package dev.tarn.internal.storage.parquet.column;

import org.jspecify.annotations.NullMarked;
