/** The tables of the database {@code sys}. */
@NullMarked
package dev.tarn.internal.system;

import org.jspecify.annotations.NullMarked;
