/**
 * Turns a query's rows into the data files of an append table, on the workers.
 *
 * <p>Rows wait in lanes. When all have come, each worker takes one lane after another, sorts it by destination and clustering
 * columns, and writes one file at a time. So neither memory nor the number of files depends on the order in which rows arrive.
 */
@NullMarked
package dev.tarn.internal.storage.paimon.append;

import org.jspecify.annotations.NullMarked;
