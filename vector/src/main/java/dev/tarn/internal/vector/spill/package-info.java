/** Rows on disk, for operators whose state outgrows the memory budget. */
@NullMarked
package dev.tarn.internal.vector.spill;

import org.jspecify.annotations.NullMarked;
