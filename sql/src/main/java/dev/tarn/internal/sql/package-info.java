/** Turns SQL text into statements. {@link dev.tarn.internal.sql.Planner} is the way in, and no Calcite type comes out. */
@NullMarked
package dev.tarn.internal.sql;

import org.jspecify.annotations.NullMarked;
