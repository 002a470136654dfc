package dev.tarn.internal.storage.paimon.indexing;

import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.paimon.fs.PaimonPaths;
import dev.tarn.internal.storage.paimon.inverted.IndexDefinition;
import dev.tarn.internal.storage.paimon.inverted.IndexPlace;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.vector.table.lake.IndexCoverage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.paimon.fs.Path;

/** Compares a table's index files with its data files. */
public final class IndexCoverages {
    private IndexCoverages() {}

    /** Blocks. */
    public static List<IndexCoverage> of(PaimonTable table) {
        return table.definition().indexes().stream()
                .map(index -> of(table, index))
                .toList();
    }

    private static IndexCoverage of(PaimonTable table, IndexDefinition.Resolved index) {
        Path location = table.definition().location();
        Map<String, Long> sizes = new HashMap<>();
        try {
            table.definition()
                    .files()
                    .store()
                    .list(PaimonPaths.locate(IndexPlace.directory(location, index.id())), "")
                    .forEach(entry -> sizes.put(entry.name(), entry.size()));
        } catch (IOException e) {
            throw FileFailures.reading("the indexes of " + table.name(), e);
        }
        List<String> names = new ArrayList<>();
        table.liveFiles()
                .forEach((partition, files) -> files.forEach(file -> names.add(
                        new IndexPlace(location, index.id(), partition.row(), file.bucket(), file.meta()).name())));
        return new IndexCoverage(
                index.index(),
                names.stream().filter(sizes::containsKey).count(),
                names.size(),
                names.stream().mapToLong(name -> sizes.getOrDefault(name, 0L)).sum());
    }
}
