/** Planned statements, ready to run and free of Calcite types. */
@NullMarked
package dev.tarn.internal.sql.statement;

import org.jspecify.annotations.NullMarked;
