/** The hash table that numbers distinct keys, for grouping, DISTINCT and joins. */
@NullMarked
package dev.tarn.internal.vector.hash;

import org.jspecify.annotations.NullMarked;
