/** The log pipeline as a Flink SQL job, for more rows than one machine can write. The SQL is in {@code pipeline.sql}. */
@NullMarked
package dev.tarn.flink;

import org.jspecify.annotations.NullMarked;
