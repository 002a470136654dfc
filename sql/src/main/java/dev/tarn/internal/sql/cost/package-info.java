/** What Calcite's rules and its join enumeration ask about operators: row counts, costs, and the conditions that rows are known to meet. */
@NullMarked
package dev.tarn.internal.sql.cost;

import org.jspecify.annotations.NullMarked;
