/** Works out, before anything is committed, what Paimon's merge engines will make of new records. */
@NullMarked
package dev.tarn.internal.storage.paimon.mergeengine;

import org.jspecify.annotations.NullMarked;
