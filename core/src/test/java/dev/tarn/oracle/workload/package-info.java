/** Queries that others wrote: TPC-H, TPC-DS and the analysis of the log lake. */
@NullMarked
package dev.tarn.oracle.workload;

import org.jspecify.annotations.NullMarked;
