/** Runs workloads in three states, first run, uncached and warm, with a JVM for each engine. */
@NullMarked
package dev.tarn.jmh.states;

import org.jspecify.annotations.NullMarked;
