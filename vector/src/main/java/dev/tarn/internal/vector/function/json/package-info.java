/** The kernels that read and write JSON text. */
@NullMarked
package dev.tarn.internal.vector.function.json;

import org.jspecify.annotations.NullMarked;
