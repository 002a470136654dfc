/** The plan that the optimizer hands to the executor: immutable, reusable, and free of Calcite. */
@NullMarked
package dev.tarn.internal.vector.plan;

import org.jspecify.annotations.NullMarked;
