/**
 * Writes primary-key tables. {@link KeyedSink} turns a query's rows into a sorted run for each bucket, on the workers.
 * {@link Resequencer} and {@link KeyConflictRule} keep the write's place in the order of commits, beside other writers.
 */
@NullMarked
package dev.tarn.internal.storage.paimon.keyed;

import org.jspecify.annotations.NullMarked;
