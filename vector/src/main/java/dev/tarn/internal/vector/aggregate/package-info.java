/** Aggregate functions, each updating flat arrays with no object per group. */
@NullMarked
package dev.tarn.internal.vector.aggregate;

import org.jspecify.annotations.NullMarked;
