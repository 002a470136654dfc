/** Aggregates that need all the values of a group: lists, exact percentiles, the mode, and any with an ORDER BY. */
@NullMarked
package dev.tarn.internal.vector.function.aggregate.collect;

import org.jspecify.annotations.NullMarked;
