/** Rewrites a lowered plan into a cheaper one with the same rows. {@link dev.tarn.internal.sql.optimize.Optimizer} gives the order of the passes. */
@NullMarked
package dev.tarn.internal.sql.optimize;

import org.jspecify.annotations.NullMarked;
