/** Has Calcite's planner rewrite a query into a cheaper one with the same rows. {@link dev.tarn.internal.sql.optimize.Optimizer} gives the order of the steps. */
@NullMarked
package dev.tarn.internal.sql.optimize;

import org.jspecify.annotations.NullMarked;
