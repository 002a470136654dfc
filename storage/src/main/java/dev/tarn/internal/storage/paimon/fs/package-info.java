/** Joins Tarn's file stores and Paimon's file systems, each way. Start at {@link dev.tarn.internal.storage.paimon.fs.LakeFileIO}. */
@NullMarked
package dev.tarn.internal.storage.paimon.fs;

import org.jspecify.annotations.NullMarked;
