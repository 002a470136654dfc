package dev.tarn.internal.vector.operator.group;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.operator.hash.KeyLookup;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** Groups, and the state of each aggregate call for them. For one thread. */
final class GroupTable {
    private final Plan.Aggregate plan;

    private final GroupKeys keys;
    private final List<GroupedCall> calls = new ArrayList<>();
    private final int[] groups = new int[Batch.MAX_ROWS];

    /** For the groups and then each call, the power of two that its hash table has room for. */
    private final int[] capacityBits;

    GroupTable(Plan.Aggregate plan, Arena arena) {
        this.capacityBits = new int[1 + plan.calls().size()];
        this.plan = plan;

        List<Type> inputTypes = Field.types(plan.input().fields());
        this.keys = new GroupKeys(plan.keys().stream().map(inputTypes::get).toList(), arena);

        for (AggregateCall call : plan.calls()) {
            calls.add(new GroupedCall(call, inputTypes, plan.keys().isEmpty(), arena));
        }
        if (plan.keys().isEmpty()) {
            // Without GROUP BY, the one group exists even if no row does.
            number(new Batch(List.of(), 1));
        }
    }

    int size() {
        return keys.size();
    }

    boolean hasKeys() {
        return !plan.keys().isEmpty();
    }

    long heldValues() {
        return calls.stream().mapToLong(GroupedCall::heldValues).sum();
    }

    /** Returns whether so many more rows may make a hash table double. Ask before each batch. */
    boolean mayDouble(int rows) {
        boolean doubles = reaches(0, size() + rows);
        for (int call = 0; call < calls.size(); call++) {
            DistinctArguments distinct = calls.get(call).distinct();
            doubles |= distinct != null && reaches(call + 1, distinct.size() + rows);
        }
        return doubles;
    }

    private boolean reaches(int table, int entries) {
        int before = capacityBits[table];
        capacityBits[table] = Math.max(before, Integer.SIZE - Integer.numberOfLeadingZeros(entries - 1));
        return capacityBits[table] > before;
    }

    List<GroupedCall> calls() {
        return calls;
    }

    void add(Batch batch) {
        if (hasKeys()) {
            number(batch.project(plan.keys()));
        }
        for (GroupedCall call : calls) {
            call.add(batch, groups);
        }
    }

    /** Folds in some groups of another table, and returns their numbers here, valid until the next call. */
    int[] merge(GroupTable other, int[] otherGroups, int count) {
        if (hasKeys()) {
            number(other.keysOf(otherGroups, count));
        }
        mergeInto(groups, other, otherGroups, count);
        return groups;
    }

    /** Folds some groups of another table into groups that this one has. */
    void mergeInto(int[] ownGroups, GroupTable other, int[] otherGroups, int count) {
        for (int i = 0; i < calls.size(); i++) {
            calls.get(i).merge(other.calls.get(i), otherGroups, ownGroups, count);
        }
    }

    KeyLookup newFinder(Arena memory) {
        return keys.newFinder(memory);
    }

    private void number(Batch batchOfKeys) {
        keys.number(batchOfKeys, groups);
        for (GroupedCall call : calls) {
            call.ensureGroups(keys.size());
        }
    }

    Batch keysOf(int[] numbers, int count) {
        return keys.select(numbers, count);
    }

    void endInput() {
        keys.endInput();
    }

    /** Frees what only finding keys needs. */
    void dropIndex() {
        keys.dropIndex();
    }

    BatchReader results(IntPredicate wanted, Arena arena) {
        return results(0, size(), wanted, arena);
    }

    /** Returns the keys and results of some groups within a range. */
    BatchReader results(int from, int to, IntPredicate wanted, Arena arena) {
        List<Vector> results =
                Vector.createAll(plan.calls().stream().map(AggregateCall::type).toList(), arena);
        int[] chosen = new int[Math.min(Batch.MAX_ROWS, to - from)];
        return new BatchReader() {
            private int next = from;

            @Override
            public Poll poll() {
                if (next == to) {
                    return Poll.Done.DONE;
                }
                results.forEach(Vector::clear);
                int end = Math.min(to, next + chosen.length);
                int count = choose(next, end, wanted, chosen);
                next = end;
                for (int i = 0; i < calls.size(); i++) {
                    calls.get(i).finish(chosen, count, results.get(i));
                }
                return new Poll.Ready(
                        keysOf(chosen, count).beside(Batch.flat(results, count).columns()));
            }
        };
    }

    /** Lists the wanted groups of a range, and counts them. */
    static int choose(int from, int to, IntPredicate wanted, int[] chosen) {
        int count = 0;
        for (int group = from; group < to; group++) {
            chosen[count] = group;
            count += wanted.test(group) ? 1 : 0;
        }
        return count;
    }
}
