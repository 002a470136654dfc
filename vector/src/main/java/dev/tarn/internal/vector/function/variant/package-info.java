/** The kernels of the functions that take a VARIANT. */
@NullMarked
package dev.tarn.internal.vector.function.variant;

import org.jspecify.annotations.NullMarked;
