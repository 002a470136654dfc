/** The values of the type VARIANT, in Parquet's Variant encoding: the metadata, and behind it the value. */
@NullMarked
package dev.tarn.internal.vector.data.variant;

import org.jspecify.annotations.NullMarked;
