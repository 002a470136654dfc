package dev.tarn.oracle.random;

/** A column or an expression. */
record Term(String sql, Kind kind) {}
