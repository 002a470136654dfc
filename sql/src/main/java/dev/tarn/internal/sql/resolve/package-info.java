/**
 * Words a query of our dialect as the standard SQL that Calcite validates.
 *
 * <p>Calcite has its own ideas of when an alias hides a column, of where USING puts its columns and of when case tells two names
 * apart. So each column is given its full name here, and each table a number. Each literal, operator and function becomes a call
 * that our function library types.
 */
@NullMarked
package dev.tarn.internal.sql.resolve;

import org.jspecify.annotations.NullMarked;
