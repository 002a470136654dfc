/** Spells values, levels and bounds as bytes, and compresses pages of them. */
@NullMarked
package dev.tarn.internal.storage.format.parquet.writer.encode;

import org.jspecify.annotations.NullMarked;
