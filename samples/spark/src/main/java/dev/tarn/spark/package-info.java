/** Runs Tarn's queries as Spark jobs, through the public API alone. */
@NullMarked
package dev.tarn.spark;

import org.jspecify.annotations.NullMarked;
