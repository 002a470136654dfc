/** JSON text as UTF-8 bytes: its syntax, paths into it, and how it is written. */
@NullMarked
package dev.tarn.internal.vector.data.json;

import org.jspecify.annotations.NullMarked;
