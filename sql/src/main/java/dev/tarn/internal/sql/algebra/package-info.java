/** Small constructors and questions on plans and expressions, shared by lowering and optimization. */
@NullMarked
package dev.tarn.internal.sql.algebra;

import org.jspecify.annotations.NullMarked;
