/** The library of aggregate functions. The packages below implement them. */
@NullMarked
package dev.tarn.internal.vector.function.aggregate;

import org.jspecify.annotations.NullMarked;
