package dev.tarn.internal.vector.group;

import dev.tarn.internal.vector.batch.Batch;
import dev.tarn.internal.vector.batch.BatchReader;
import dev.tarn.internal.vector.batch.Column;
import dev.tarn.internal.vector.batch.Poll;
import dev.tarn.internal.vector.batch.Vector;
import dev.tarn.internal.vector.hash.KeyCursor;
import dev.tarn.internal.vector.hash.KeyTable;
import dev.tarn.internal.vector.memory.Arena;
import dev.tarn.internal.vector.plan.AggregateCall;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.type.Field;
import dev.tarn.internal.vector.type.Type;
import java.util.ArrayList;
import java.util.List;

/** Groups, and the state of each aggregate call for them. For one thread. */
final class GroupTable {
    private final Plan.Aggregate plan;
    private final Arena arena;
    private final KeyTable keys;
    private final KeyCursor cursor;
    private final List<GroupedCall> calls = new ArrayList<>();
    private final int[] groups = new int[Batch.MAX_ROWS];

    GroupTable(Plan.Aggregate plan, Arena arena) {
        this.plan = plan;
        this.arena = arena;
        List<Type> inputTypes = Field.types(plan.input().fields());
        this.keys = new KeyTable(plan.keys().stream().map(inputTypes::get).toList(), arena);
        this.cursor = keys.newCursor();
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

    List<GroupedCall> calls() {
        return calls;
    }

    void add(Batch batch) {
        if (!plan.keys().isEmpty()) {
            number(batch.project(plan.keys()));
        }
        for (GroupedCall call : calls) {
            call.add(batch, groups);
        }
    }

    /** Folds in some groups of another table, and returns their numbers here, valid until the next call. */
    int[] merge(GroupTable other, int[] otherGroups, int count) {
        number(other.keysOf(otherGroups, count));
        for (int i = 0; i < calls.size(); i++) {
            calls.get(i).merge(other.calls.get(i), otherGroups, groups, count);
        }
        return groups;
    }

    private void number(Batch batchOfKeys) {
        cursor.findOrAdd(batchOfKeys, groups);
        for (GroupedCall call : calls) {
            call.ensureGroups(keys.size());
        }
    }

    Batch keysOf(int[] numbers, int count) {
        return Batch.select(keys.keys(), numbers, count);
    }

    /** Frees what only adding and merging need. */
    void endInput() {
        keys.dropIndex();
    }

    /** Returns the keys and results of all groups. */
    BatchReader results() {
        List<Vector> results =
                Vector.createAll(plan.calls().stream().map(AggregateCall::type).toList(), arena);
        return new BatchReader() {
            private int next;

            @Override
            public Poll poll() {
                int count = Math.min(Batch.MAX_ROWS, size() - next);
                if (count == 0) {
                    return Poll.Done.DONE;
                }
                for (int i = 0; i < calls.size(); i++) {
                    results.get(i).clear();
                    calls.get(i).finish(next, count, results.get(i));
                }
                Batch batch = keysOf(Column.range(next, count), count)
                        .beside(Batch.flat(results, count).columns());
                next += count;
                return new Poll.Ready(batch);
            }
        };
    }
}
