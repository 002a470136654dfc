/** Has Calcite check a masked query, and turn it into relational algebra. */
@NullMarked
package dev.tarn.internal.sql.bind;

import org.jspecify.annotations.NullMarked;
