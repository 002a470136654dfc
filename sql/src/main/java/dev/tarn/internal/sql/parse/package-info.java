/** Runs the generated grammar over our own tokens, and words its failures. */
@NullMarked
package dev.tarn.internal.sql.parse;

import org.jspecify.annotations.NullMarked;
