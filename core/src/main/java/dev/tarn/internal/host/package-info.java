/** The application's own records, Arrow batches and functions, as SQL sees them. */
@NullMarked
package dev.tarn.internal.host;

import org.jspecify.annotations.NullMarked;
