/** The loops that have a SIMD form, behind one door. */
@NullMarked
package dev.tarn.internal.vector.simd;

import org.jspecify.annotations.NullMarked;
