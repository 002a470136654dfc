/** Wires the planner, the executor and storage together, and carries out statements. */
@NullMarked
package dev.tarn.internal.engine;

import org.jspecify.annotations.NullMarked;
