/** Hands batches to applications as Arrow's own vectors. */
@NullMarked
package dev.tarn.internal.vector.export;

import org.jspecify.annotations.NullMarked;
