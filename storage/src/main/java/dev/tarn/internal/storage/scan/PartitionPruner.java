package dev.tarn.internal.storage.scan;

import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.RowFilter;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.MemoryBudget;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.Condition;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.prune.ColumnStats;
import dev.tarn.internal.vector.table.prune.Constraint;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Rules out partitions by their values. The constraint goes first because it is cheap. Then every condition that
 * reads only partition columns is run on the rest, so that {@code substr(ds, 1, 6) = '202603'} prunes too.
 */
public final class PartitionPruner {
    /** Scans are planned outside any statement's arena, so the few batches used here have a budget of their own. */
    private static final long SCRATCH_BYTES = 128 << 20;

    private final List<Integer> columns;
    private final List<Type> types;

    /** Takes the table columns that partition the table, and their types, in the order of a partition's values. */
    public PartitionPruner(List<Integer> columns, List<Type> types) {
        this.columns = List.copyOf(columns);
        this.types = List.copyOf(types);
    }

    /** Returns the partitions that may hold a matching row, given the physical values of each. Keeps their order. */
    public <T> List<T> prune(Collection<T> partitions, Function<T, ? extends List<?>> values, ScanRequest request) {
        if (columns.isEmpty() || !request.uses(Shortcut.PARTITION_PRUNING)) {
            return List.copyOf(partitions);
        }
        Constraint constraint = request.constraint();
        List<T> kept = new ArrayList<>();
        for (T partition : partitions) {
            List<?> row = values.apply(partition);
            if (constraint.mightMatchStats(column -> stats(row, column))) {
                kept.add(partition);
            }
        }
        List<Condition> tests = request.conditions().stream()
                .filter(condition -> condition.isRepeatable() && columns.containsAll(condition.columns()))
                .sorted(Comparator.comparing(condition -> !condition.isPure()))
                .toList();
        if (tests.isEmpty() || kept.isEmpty()) {
            return kept;
        }
        try (MemoryBudget budget = new MemoryBudget(SCRATCH_BYTES);
                Arena arena = budget.newArena()) {
            for (Condition test : tests) {
                kept = passingOrAll(kept, values, test, arena);
            }
        }
        return kept;
    }

    /** Returns a test of whether a row may match whose partition's values lie within some bounds. */
    public Predicate<List<ColumnStats>> rangeTest(ScanRequest request) {
        Constraint constraint = request.constraintFor(Shortcut.PARTITION_PRUNING);
        return bounds -> constraint.mightMatchStats(
                column -> columns.contains(column) ? bounds.get(columns.indexOf(column)) : ColumnStats.UNKNOWN);
    }

    private ColumnStats stats(List<?> row, int column) {
        int key = columns.indexOf(column);
        return key < 0 ? ColumnStats.UNKNOWN : ColumnStats.exactly(row.get(key));
    }

    /** A test that fails on some value rules nothing out. The scan reports the failure if a row gets that far. */
    private <T> List<T> passingOrAll(
            List<T> partitions, Function<T, ? extends List<?>> values, Condition test, Arena arena) {
        try {
            return passing(partitions, values, test, arena);
        } catch (TarnException e) {
            return partitions;
        }
    }

    private <T> List<T> passing(
            List<T> partitions, Function<T, ? extends List<?>> values, Condition test, Arena arena) {
        List<Integer> keys = test.columns().stream().map(columns::indexOf).toList();
        List<Vector> vectors = Vector.createAll(keys.stream().map(types::get).toList(), arena);
        RowFilter filter = test.newFilter(arena);
        int[] positions = new int[Batch.MAX_ROWS];
        List<T> passing = new ArrayList<>();
        for (int from = 0; from < partitions.size(); from += Batch.MAX_ROWS) {
            List<T> some = partitions.subList(from, Math.min(partitions.size(), from + Batch.MAX_ROWS));
            for (int i = 0; i < keys.size(); i++) {
                vectors.get(i).clear();
                for (T partition : some) {
                    vectors.get(i).appendValue(values.apply(partition).get(keys.get(i)));
                }
            }
            int count = filter.select(Batch.flat(vectors, some.size()), positions);
            for (int i = 0; i < count; i++) {
                passing.add(some.get(positions[i]));
            }
        }
        return passing;
    }
}
