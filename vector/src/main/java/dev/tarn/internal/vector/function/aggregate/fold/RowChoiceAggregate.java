package dev.tarn.internal.vector.function.aggregate.fold;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.aggregate.state.FlatAccumulator;
import java.util.List;

/** Keeps one row per group, judged by its last argument, and gives that row's first argument. For any type. */
public final class RowChoiceAggregate extends FlatAccumulator {
    /*
     * Values vary in size, so a better row is appended and the group's word points at it, counting from 1. Rows that
     * lost are swept out whenever the store has doubled.
     */
    private static final long SMALLEST_SWEEP = 1 << 20;

    /** Which row wins. */
    public enum Rule {
        ANY,
        FIRST,
        LAST,
        LOWEST,
        HIGHEST
    }

    private final Rule rule;
    private final List<Type> types;
    private final Arena arena;
    private List<Vector> kept;
    private long sweepAt = SMALLEST_SWEEP;

    public RowChoiceAggregate(Signature signature, Rule rule, Arena arena) {
        super(1, arena);
        this.rule = rule;
        this.types = signature.parameters();
        this.arena = arena;
        this.kept = Vector.createAll(types, arena);
    }

    @Override
    protected void addPresent(Batch arguments, int[] groups) {
        Column keys = arguments.column(types.size() - 1);
        for (int row = 0; row < arguments.rows(); row++) {
            if (wins(keys.values(), keys.id(row), groups[row])) {
                for (int i = 0; i < types.size(); i++) {
                    kept.get(i)
                            .append(
                                    arguments.column(i).values(),
                                    arguments.column(i).id(row));
                }
                state.setLong(groups[row], kept.get(0).size());
            }
        }
        if (byteSize() > sweepAt) {
            sweep();
        }
    }

    @Override
    protected void mergeGroup(FlatAccumulator other, int from, int into) {
        RowChoiceAggregate source = (RowChoiceAggregate) other;
        int index = source.index(from);
        if (index >= 0 && wins(source.kept.get(types.size() - 1), index, into)) {
            keep(source.kept, index, into);
        }
    }

    @Override
    protected void finishGroup(int group, Vector into) {
        if (index(group) < 0) {
            into.appendNull();
        } else {
            into.append(kept.get(0), index(group));
        }
    }

    @Override
    protected boolean mayDropRows(Batch arguments) {
        return rule != Rule.FIRST && rule != Rule.LAST && super.mayDropRows(arguments);
    }

    private int index(int group) {
        return (int) state.getLong(group) - 1;
    }

    private boolean wins(Vector keys, int id, int group) {
        int holder = index(group);
        if (holder < 0 || rule == Rule.LAST) {
            return true;
        }
        if (rule == Rule.ANY || rule == Rule.FIRST) {
            return false;
        }
        int order = keys.compare(id, kept.get(types.size() - 1), holder);
        return rule == Rule.LOWEST ? order < 0 : order > 0;
    }

    private void keep(List<Vector> from, int index, int group) {
        for (int i = 0; i < types.size(); i++) {
            kept.get(i).append(from.get(i), index);
        }
        state.setLong(group, kept.get(0).size());
    }

    private long byteSize() {
        return kept.stream().mapToLong(Vector::byteSize).sum();
    }

    private void sweep() {
        List<Vector> old = kept;
        kept = Vector.createAll(types, arena);
        for (int group = 0; group < groupCount(); group++) {
            if (index(group) >= 0) {
                keep(old, index(group), group);
            }
        }
        old.forEach(Vector::close);
        sweepAt = Math.max(SMALLEST_SWEEP, 2 * byteSize());
    }
}
