package dev.tarn.internal.storage.paimon.table;

import dev.tarn.internal.storage.paimon.manifest.Partition;
import dev.tarn.internal.storage.paimon.manifest.Section;
import dev.tarn.internal.storage.scan.Split;
import java.util.List;

/** Lets the caller of a scan put a split of its own around each one that is kept. */
@FunctionalInterface
interface SplitWrapper {
    SplitWrapper NONE = (partition, section, split) -> split;

    Split wrap(Partition partition, Section section, Split split);

    /** Returns the columns whose statistics it reads. */
    default List<Integer> columns() {
        return List.of();
    }
}
