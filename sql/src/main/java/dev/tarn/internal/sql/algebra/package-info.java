/** Small constructors and questions on expressions and physical plans. */
@NullMarked
package dev.tarn.internal.sql.algebra;

import org.jspecify.annotations.NullMarked;
