/** Calcite's validator, and the tables and operators through which it learns each type from our function library. */
@NullMarked
package dev.tarn.internal.sql.validate;

import org.jspecify.annotations.NullMarked;
