/** Seeded random tables, and random queries over them whose answers leave nothing to chance. */
@NullMarked
package dev.tarn.oracle.random;

import org.jspecify.annotations.NullMarked;
