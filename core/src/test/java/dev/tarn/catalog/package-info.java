/** Catalogs that are attached beside an engine's own warehouse. */
@NullMarked
package dev.tarn.catalog;

import org.jspecify.annotations.NullMarked;
