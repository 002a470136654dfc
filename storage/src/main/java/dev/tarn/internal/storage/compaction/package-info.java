/** Merging the files of a bucket, on request or after a write. */
@NullMarked
package dev.tarn.internal.storage.compaction;

import org.jspecify.annotations.NullMarked;
