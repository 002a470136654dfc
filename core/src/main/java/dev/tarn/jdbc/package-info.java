/** The JDBC driver, which {@code DriverManager} finds by itself. */
@NullMarked
package dev.tarn.jdbc;

import org.jspecify.annotations.NullMarked;
