/** Fills the templates of {@code printf} and {@code format}. */
@NullMarked
package dev.tarn.internal.vector.function.format;

import org.jspecify.annotations.NullMarked;
