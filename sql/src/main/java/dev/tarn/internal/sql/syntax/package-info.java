/** What the grammar builds, beyond Calcite's own nodes. */
@NullMarked
package dev.tarn.internal.sql.syntax;

import org.jspecify.annotations.NullMarked;
