package dev.tarn.internal.workload;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.settings.GroupSettings;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.runtime.pipeline.WorkerPool;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;

/** An engine's workload groups by name, among which its workers and its memory are divided. */
public final class WorkloadGroups {

    private final Map<String, WorkloadGroup> groups = new TreeMap<>();

    /** @param whenShort is run when a group lacks a place or memory */
    public WorkloadGroups(
            Map<String, GroupSettings> limits, WorkerPool workers, MemoryBudget budget, Runnable whenShort) {
        limits.forEach((name, each) -> groups.put(name, new WorkloadGroup(name, each, workers, budget, whenShort)));
    }

    public WorkloadGroup named(String name) {
        return requireNonNull(groups.get(name));
    }

    public Collection<WorkloadGroup> all() {
        return groups.values();
    }
}
