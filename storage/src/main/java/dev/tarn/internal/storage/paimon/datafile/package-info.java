/** Writes rows that are already in order to the files of one bucket, and describes those as Paimon's manifests do. */
@NullMarked
package dev.tarn.internal.storage.paimon.datafile;

import org.jspecify.annotations.NullMarked;
