/** Databases, tables and views by name, and what Tarn keeps of its own in a warehouse, whatever the table format. */
@NullMarked
package dev.tarn.internal.storage.catalog;

import org.jspecify.annotations.NullMarked;
