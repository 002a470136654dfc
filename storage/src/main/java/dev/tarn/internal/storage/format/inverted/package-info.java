/** The inverted index of one data file: its format, how it is built, and how it is searched. It knows no table. */
@NullMarked
package dev.tarn.internal.storage.format.inverted;

import org.jspecify.annotations.NullMarked;
