/**
 * Prepares a query for Calcite by hiding from it all that is ours to decide.
 *
 * <p>Calcite checks grouping and arranges the relational operators. It has its own ideas of types, padding, constant
 * folding and of when an alias hides a column, which are not our dialect's. So to Calcite every column has the type
 * ANY and a full name, every table a number, and every literal, operator and function is an opaque call that it can
 * compare but not simplify. Each such call carries the rule that types it, which is applied when the plan is lowered.
 */
@NullMarked
package dev.tarn.internal.sql.mask;

import org.jspecify.annotations.NullMarked;
