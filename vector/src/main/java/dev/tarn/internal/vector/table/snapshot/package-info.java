/** Tables that have snapshots, and what keeps those from expiring while they are read. */
@NullMarked
package dev.tarn.internal.vector.table.snapshot;

import org.jspecify.annotations.NullMarked;
