/** The engines that a benchmark compares, each set up as a careful user would. */
@NullMarked
package dev.tarn.jmh.engine;

import org.jspecify.annotations.NullMarked;
