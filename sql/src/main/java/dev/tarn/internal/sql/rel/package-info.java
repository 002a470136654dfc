/** Calcite's relational algebra as Tarn uses it: our types and expressions in its forms, the operators that it lacks, and builders. */
@NullMarked
package dev.tarn.internal.sql.rel;

import org.jspecify.annotations.NullMarked;
