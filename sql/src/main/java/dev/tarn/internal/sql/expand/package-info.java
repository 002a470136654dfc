/** Expands what Calcite's converter leaves as calls: subqueries become joins, and windows, unnest and grouping sets become operators. */
@NullMarked
package dev.tarn.internal.sql.expand;

import org.jspecify.annotations.NullMarked;
