/** The seeded log lake on which the benchmarks run. */
@NullMarked
package dev.tarn.jmh.lake;

import org.jspecify.annotations.NullMarked;
