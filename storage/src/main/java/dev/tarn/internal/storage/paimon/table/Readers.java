package dev.tarn.internal.storage.paimon.table;

import dev.tarn.internal.storage.format.parquet.ParquetFiles;
import dev.tarn.internal.storage.paimon.deletion.DeletionVectors;
import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import dev.tarn.internal.storage.paimon.inverted.IndexFiles;
import dev.tarn.internal.storage.paimon.manifest.ManifestCache;
import dev.tarn.internal.storage.paimon.merge.MergeCache;
import dev.tarn.internal.vector.data.memory.HeapBudget;
import dev.tarn.internal.vector.table.change.WriteContext;
import java.util.concurrent.Executor;

/**
 * What all tables on one file system read with.
 *
 * @param housekeeping for the writes that belong to no statement, such as completing one whose process died
 */
public record Readers(
        LakeFileIO files,
        ManifestCache manifests,
        ParquetFiles parquet,
        DeletionVectors deletions,
        MergeCache merges,
        IndexFiles indexes,
        HeapBudget heap,
        Executor io,
        WriteContext housekeeping) {}
