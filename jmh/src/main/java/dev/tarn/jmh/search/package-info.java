/** The parts of the search suite: its questions, what they look for, and its tables. */
@NullMarked
package dev.tarn.jmh.search;

import org.jspecify.annotations.NullMarked;
