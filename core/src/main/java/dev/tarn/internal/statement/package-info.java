/** Carries out one statement of any kind. Every write, whether from SQL, an ingest or a job, goes through {@code WriteExecutor}. */
@NullMarked
package dev.tarn.internal.statement;

import org.jspecify.annotations.NullMarked;
