/** Encodes one leaf of one row group: its dictionary, pages, statistics and bloom filter. */
@NullMarked
package dev.tarn.internal.storage.format.parquet.writer.chunk;

import org.jspecify.annotations.NullMarked;
