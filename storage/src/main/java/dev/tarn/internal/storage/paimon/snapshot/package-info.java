/** Looks at snapshots without reading rows: what a commit changed, and which files and directories are still needed. */
@NullMarked
package dev.tarn.internal.storage.paimon.snapshot;

import org.jspecify.annotations.NullMarked;
