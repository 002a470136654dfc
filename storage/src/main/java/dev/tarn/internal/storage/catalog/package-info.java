/** A warehouse: the databases and tables below one directory. */
@NullMarked
package dev.tarn.internal.storage.catalog;

import org.jspecify.annotations.NullMarked;
