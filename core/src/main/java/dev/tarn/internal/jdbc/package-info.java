/** JDBC's interfaces, over the same clients and cursors as the Java API. */
@NullMarked
package dev.tarn.internal.jdbc;

import org.jspecify.annotations.NullMarked;
