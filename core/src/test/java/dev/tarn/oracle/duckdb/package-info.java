/** Compares Tarn with DuckDB on the queries of its own test scripts, which lie outside the project. */
@NullMarked
package dev.tarn.oracle.duckdb;

import org.jspecify.annotations.NullMarked;
