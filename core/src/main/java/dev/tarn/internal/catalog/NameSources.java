package dev.tarn.internal.catalog;

import dev.tarn.internal.host.HostFunctions;
import dev.tarn.internal.system.SystemViews;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.util.concurrent.Executor;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What a name in a statement may stand for, besides a table or a view of a catalog, and what speeds up finding it.
 *
 * @param maintenanceError gives why the last round of maintenance of a table failed, or null
 * @param budget for evaluating the time after AS OF
 * @param remoteIo on which several remote tables are pinned at once
 */
public record NameSources(
        SystemViews systemViews,
        HostFunctions functions,
        FileTables files,
        StaleTableCache staleTables,
        Function<LakeTable, @Nullable String> maintenanceError,
        MemoryBudget budget,
        Executor remoteIo) {}
