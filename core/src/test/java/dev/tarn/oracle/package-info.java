/** Suites that ask Tarn and DuckDB the same questions through JDBC, and compare the answers. */
@NullMarked
package dev.tarn.oracle;

import org.jspecify.annotations.NullMarked;
