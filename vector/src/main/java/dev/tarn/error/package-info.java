/** The one exception that Tarn throws, and its kinds. Part of the public API. */
@NullMarked
package dev.tarn.error;

import org.jspecify.annotations.NullMarked;
