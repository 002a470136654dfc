/** Finishes an erasure: rewrites the files that still hold what was deleted or dropped, and removes the table's history. */
@NullMarked
package dev.tarn.internal.storage.paimon.purge;

import org.jspecify.annotations.NullMarked;
