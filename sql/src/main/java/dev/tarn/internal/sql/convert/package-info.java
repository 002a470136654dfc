/** Has Calcite turn a validated query into relational algebra, in which subqueries, windows and unnest are still calls. */
@NullMarked
package dev.tarn.internal.sql.convert;

import org.jspecify.annotations.NullMarked;
