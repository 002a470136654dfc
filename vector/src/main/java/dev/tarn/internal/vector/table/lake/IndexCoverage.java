package dev.tarn.internal.vector.table.lake;

import dev.tarn.internal.vector.table.InvertedIndex;

/** How many of a snapshot's data files have an index, and what those index files take. */
public record IndexCoverage(InvertedIndex index, long indexedFiles, long files, long bytes) {}
