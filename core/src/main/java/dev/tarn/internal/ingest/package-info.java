/**
 * Continuous writes. Rows wait in a {@link dev.tarn.internal.ingest.Feed} until the {@link dev.tarn.internal.ingest.Pace}
 * says that a checkpoint is due. The {@link dev.tarn.internal.ingest.Checkpointer} then runs one ordinary statement over them,
 * while the next lot gathers.
 */
@NullMarked
package dev.tarn.internal.ingest;

import org.jspecify.annotations.NullMarked;
