/** Applies Paimon's merge engines to our batches, and works out before a commit what they will make of new records. */
@NullMarked
package dev.tarn.internal.storage.paimon.mergeengine;

import org.jspecify.annotations.NullMarked;
