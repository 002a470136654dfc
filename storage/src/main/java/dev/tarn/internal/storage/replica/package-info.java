/** Copies of tables in another warehouse, for backup and as a standby. */
@NullMarked
package dev.tarn.internal.storage.replica;

import org.jspecify.annotations.NullMarked;
