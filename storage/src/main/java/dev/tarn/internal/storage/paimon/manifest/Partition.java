package dev.tarn.internal.storage.paimon.manifest;

import java.util.List;
import org.apache.paimon.data.BinaryRow;
import org.jspecify.annotations.Nullable;

/** One partition of a snapshot, without its files. Immutable. */
public final class Partition {
    /** Oldest first. */
    final List<Extent> extents;

    final Tally tally;
    private final BinaryRow row;
    private final List<@Nullable Object> values;

    /** Makes one that no manifest mentions. */
    Partition(BinaryRow row, List<@Nullable Object> values) {
        this.row = row;
        this.values = values;
        this.extents = List.of();
        this.tally = Tally.ZERO;
    }

    Partition(List<Extent> extents) {
        this.row = extents.get(0).partition();
        this.values = extents.get(0).values();
        this.extents = List.copyOf(extents);
        Tally sum = Tally.ZERO;
        for (Extent extent : extents) {
            sum = sum.plus(extent.tally());
        }
        this.tally = sum;
    }

    public BinaryRow row() {
        return row;
    }

    /** Returns the physical value of each partition key. */
    public List<@Nullable Object> values() {
        return values;
    }

    public int files() {
        return tally.files();
    }

    public int filesIn(Coverage wanted) {
        return tally.filesIn(wanted);
    }

    /** Returns statistics that together cover all its files, and perhaps some that have been removed. */
    public List<? extends Statistics> envelopes() {
        return extents.size() == 1
                ? extents.get(0).envelopes()
                : extents.stream()
                        .flatMap(extent -> extent.envelopes().stream())
                        .toList();
    }
}
