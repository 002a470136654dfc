/** The kernels behind the functions of arrays and maps. */
@NullMarked
package dev.tarn.internal.vector.function.list;

import org.jspecify.annotations.NullMarked;
