/** Writes results as tables, CSV and JSON Lines, in bounded memory however many rows there are. */
@NullMarked
package dev.tarn.shell.format;

import org.jspecify.annotations.NullMarked;
