package dev.tarn.internal.storage.paimon.capability;

import dev.tarn.internal.storage.paimon.indexing.IndexCensus;
import dev.tarn.internal.storage.paimon.indexing.IndexSweep;
import dev.tarn.internal.storage.paimon.indexing.Indexer;
import dev.tarn.internal.storage.paimon.inverted.IndexDefinition;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.vector.table.change.WriteContext;
import dev.tarn.internal.vector.table.lake.IndexCoverage;
import dev.tarn.internal.vector.table.lake.Indexes;
import dev.tarn.internal.vector.table.snapshot.SnapshotTable;
import java.io.IOException;
import java.util.List;

/** The index files of a Paimon table. */
record PaimonIndexes(PaimonTable table) implements Indexes {
    @Override
    public List<IndexCoverage> coverage() {
        return new IndexCensus(table, table.definition().indexes()).coverage();
    }

    @Override
    public void build(List<String> names, WriteContext context) {
        new Indexer(table.definition(), context)
                .buildAll(index -> names.stream().anyMatch(index.name()::equalsIgnoreCase));
    }

    @Override
    public void buildAfter(List<SnapshotTable> commits, WriteContext context) {
        new Indexer(table.definition(), context)
                .buildAfter(commits.stream().map(PaimonTable.class::cast).toList());
    }

    @Override
    public void removeDropped() {
        if (table.definition().stored().options().keySet().stream().noneMatch(IndexDefinition::isOption)) {
            return;
        }
        try {
            new IndexSweep(table.definition()).removeDropped();
        } catch (IOException | RuntimeException e) {
            // The index is dropped all the same, and its files are orphans.
        }
    }
}
