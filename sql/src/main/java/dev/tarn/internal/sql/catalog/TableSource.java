package dev.tarn.internal.sql.catalog;

/** Where a table in a FROM clause comes from. A cached plan keeps these in place of the tables themselves. */
public sealed interface TableSource permits TableName, DerivedSource, FileSource, RangeSource, Temporary {}
