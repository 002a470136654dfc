/** Aggregates that fold each group into a few words, or into one of its rows. */
@NullMarked
package dev.tarn.internal.vector.function.aggregate.fold;

import org.jspecify.annotations.NullMarked;
