/** The values of the type BITMAP. */
@NullMarked
package dev.tarn.internal.vector.bitmap;

import org.jspecify.annotations.NullMarked;
