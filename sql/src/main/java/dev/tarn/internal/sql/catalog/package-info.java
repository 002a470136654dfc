/** What the planner needs to know of the warehouse. */
@NullMarked
package dev.tarn.internal.sql.catalog;

import org.jspecify.annotations.NullMarked;
