/** The subcommands of {@code tarn bench}, a class for each. */
@NullMarked
package dev.tarn.jmh.suite;

import org.jspecify.annotations.NullMarked;
