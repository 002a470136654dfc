/** Builds and removes the inverted indexes of a Paimon table. */
@NullMarked
package dev.tarn.internal.storage.paimon.indexing;

import org.jspecify.annotations.NullMarked;
