/** Answers queries from materialized views, and works out which rows of a view depend on which partitions. */
@NullMarked
package dev.tarn.internal.sql.rewrite;

import org.jspecify.annotations.NullMarked;
