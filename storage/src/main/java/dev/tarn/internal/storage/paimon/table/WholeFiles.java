package dev.tarn.internal.storage.paimon.table;

import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.manifest.Listing;
import dev.tarn.internal.storage.paimon.manifest.Partition;
import dev.tarn.internal.storage.scan.Split;
import dev.tarn.internal.vector.table.ScanRequest;

/** Opens single data files with every row that they store, deleted or not, as an index must see them. For one thread. */
public final class WholeFiles {
    private final SectionSplits splits;

    public WholeFiles(PaimonTable table, ScanRequest request) {
        this.splits = new SectionSplits(table, Listing.EMPTY, request);
    }

    /** Returns false for a file that our decoder does not serve. No scan would ask its index. */
    public boolean canOpen(DataFile file) {
        return splits.isDecodable(file);
    }

    public Split of(Partition partition, DataFile file) {
        return splits.stored(partition, file);
    }
}
