/** The kernels behind the functions of numbers. */
@NullMarked
package dev.tarn.internal.vector.function.number;

import org.jspecify.annotations.NullMarked;
