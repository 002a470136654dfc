/** Aggregates that keep a sketch or a bitmap for each group. */
@NullMarked
package dev.tarn.internal.vector.function.aggregate.sketch;

import org.jspecify.annotations.NullMarked;
