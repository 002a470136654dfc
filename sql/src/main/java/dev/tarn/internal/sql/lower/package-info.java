/** Turns Calcite's algebra into a typed plan, in which subqueries have become joins. */
@NullMarked
package dev.tarn.internal.sql.lower;

import org.jspecify.annotations.NullMarked;
