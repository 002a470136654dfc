package dev.tarn.internal.engine;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.cache.BlockCache;
import dev.tarn.internal.catalog.StaleTableCache;
import dev.tarn.internal.vector.data.memory.HeapBudget;
import dev.tarn.internal.vector.data.memory.HeapCache;
import dev.tarn.internal.workload.Activities;
import java.io.IOException;

/** All in which an engine keeps values that it has read or been given. */
record EngineCaches(HeapBudget heap, BlockCache blocks, StaleTableCache staleTables, Activities activities) {
    /** Forgets those of every table, since a plan, a result or a statement's text does not say whose values it has. Blocks. */
    void clear() {
        activities.forgetTexts();
        staleTables.clear();
        heap.caches().forEach(HeapCache::clear);
        try {
            blocks.clear();
        } catch (IOException e) {
            throw new TarnException(ErrorKind.IO, "Cannot empty the cache in cache_dir: " + e, e);
        }
    }
}
