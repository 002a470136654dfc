/** Gives expressions their types, and makes every conversion explicit. Nothing here knows Calcite. */
@NullMarked
package dev.tarn.internal.sql.typing;

import org.jspecify.annotations.NullMarked;
