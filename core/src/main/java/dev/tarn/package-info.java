/** The public Java API. Start at {@link dev.tarn.Tarn}. */
@NullMarked
package dev.tarn;

import org.jspecify.annotations.NullMarked;
