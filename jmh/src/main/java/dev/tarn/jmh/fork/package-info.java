/** What runs in an engine's own JVM. It uses only JDBC, since that JVM has one engine's jars, perhaps of another build. */
@NullMarked
package dev.tarn.jmh.fork;

import org.jspecify.annotations.NullMarked;
