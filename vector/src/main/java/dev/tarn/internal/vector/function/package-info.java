/** How functions, scalar or aggregate, are defined, and how a call finds the form that fits its arguments. */
@NullMarked
package dev.tarn.internal.vector.function;

import org.jspecify.annotations.NullMarked;
