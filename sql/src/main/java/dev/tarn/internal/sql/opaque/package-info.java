/** The operators that the mask shows to Calcite in place of ours, and that lowering turns into typed expressions. */
@NullMarked
package dev.tarn.internal.sql.opaque;

import org.jspecify.annotations.NullMarked;
