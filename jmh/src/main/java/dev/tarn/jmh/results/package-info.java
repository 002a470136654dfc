/** A run's file of measurements, and the estimates, tables and charts that are made from it. */
@NullMarked
package dev.tarn.jmh.results;

import org.jspecify.annotations.NullMarked;
