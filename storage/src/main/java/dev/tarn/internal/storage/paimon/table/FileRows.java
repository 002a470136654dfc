package dev.tarn.internal.storage.paimon.table;

import dev.tarn.internal.storage.paimon.manifest.Listing;
import dev.tarn.internal.storage.paimon.manifest.Partition;
import dev.tarn.internal.storage.paimon.manifest.Section;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.paimon.manifest.ManifestEntry;

/** All rows that some files of an append table hold, whatever has been deleted from them since. */
public record FileRows(PaimonTable table, List<ManifestEntry> files) implements Table {
    @Override
    public String name() {
        return table.name();
    }

    @Override
    public TableSchema schema() {
        return table.schema();
    }

    @Override
    public long estimatedRows() {
        return files.stream().mapToLong(entry -> entry.file().rowCount()).sum();
    }

    @Override
    public boolean supportsFetch() {
        return false;
    }

    @Override
    public CompletableFuture<Scan> scan(ScanRequest request) {
        TableDefinition definition = table.definition();
        return CompletableFuture.supplyAsync(
                () -> {
                    Map<Partition, List<Section>> sections =
                            definition.manifests().byPartition(files);
                    return new SplitPlanner(
                                    table,
                                    Listing.EMPTY,
                                    request,
                                    SplitWrapper.NONE,
                                    BucketPruner.of(definition, request))
                            .plan(List.copyOf(sections.keySet()), List.copyOf(sections.values()), 0);
                },
                definition.readers().io());
    }
}
