package dev.tarn.internal.storage.paimon.datafile;

import dev.tarn.internal.storage.format.parquet.writer.chunk.ColumnSummary;
import java.util.List;

record WrittenFile(String name, long size, long rows, List<ColumnSummary> columns) {}
