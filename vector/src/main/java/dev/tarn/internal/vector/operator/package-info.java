/** The streaming operators, and the sinks that merely keep rows. */
@NullMarked
package dev.tarn.internal.vector.operator;

import org.jspecify.annotations.NullMarked;
