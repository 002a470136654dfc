package dev.tarn.internal.storage.write;

import dev.tarn.internal.vector.memory.MemoryBudget;
import dev.tarn.internal.vector.scan.Shortcut;
import java.util.Set;

/**
 * What a statement lends to a writer that has files of its own to read.
 *
 * @param checkCancelled throws if the statement should stop
 */
public record WriteContext(MemoryBudget budget, Set<Shortcut> shortcuts, Runnable checkCancelled) {}
