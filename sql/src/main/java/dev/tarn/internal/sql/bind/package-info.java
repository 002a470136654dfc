/** Has Calcite resolve the names of a masked query, check it, and turn it into relational algebra. */
@NullMarked
package dev.tarn.internal.sql.bind;

import org.jspecify.annotations.NullMarked;
