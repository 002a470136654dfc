/** Turns optimized relational algebra into the physical plan, which is free of Calcite. */
@NullMarked
package dev.tarn.internal.sql.lower;

import org.jspecify.annotations.NullMarked;
