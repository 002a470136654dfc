/** Wires the parts of an engine together, and closes them in order. */
@NullMarked
package dev.tarn.internal.engine;

import org.jspecify.annotations.NullMarked;
