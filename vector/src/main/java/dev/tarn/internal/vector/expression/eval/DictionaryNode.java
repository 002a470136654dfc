package dev.tarn.internal.vector.expression.eval;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.kernel.Positions;
import java.util.List;

/** An expression of one column. For a dictionary the result is a dictionary too, and a note is an id in it, plus one. */
final class DictionaryNode extends DictionaryMemo implements Node {
    private final Node inner;
    private final Vector results;
    private final Vector ofConstant;
    private final Positions resultIds = new Positions();

    DictionaryNode(int column, Node inner, Type type, Arena arena) {
        super(column, arena);
        this.inner = inner;
        this.results = Vector.create(type, arena);
        this.ofConstant = Vector.create(type, arena);
    }

    @Override
    public Column evaluate(Batch batch, int[] rows, int count) {
        Column input = batch.column(column).select(rows, count);
        if (input.isConstant() && count > 1) {
            ofConstant.clear();
            ofConstant.append(inner.evaluate(new Batch(List.of(input), 1), Column.allRows(), 1), 1);
            return Column.constant(ofConstant);
        }
        if (!covers(input, count)) {
            return inner.evaluate(new Batch(List.of(input), count), Column.allRows(), count);
        }
        int[] ids = resultIds.ensure(count);
        if (!translate(input.ids(), count, ids)) {
            learnUnknown(input, count);
            translate(input.ids(), count, ids);
        }
        return new Column(results, ids);
    }

    /** Returns whether every entry was known. */
    private boolean translate(int[] entries, int count, int[] ids) {
        int signs = 0;
        for (int i = 0; i < count; i++) {
            int id = notes.getInt(entries[i]) - 1;
            ids[i] = id;
            signs |= id;
        }
        return signs >= 0;
    }

    @Override
    void learn(Batch entries) {
        int first = results.size();
        results.append(inner.evaluate(entries, Column.allRows(), entries.rows()), entries.rows());
        // The stamp vouches for the size too, so a grown dictionary gets a new one.
        results.freeze();
        for (int i = 0; i < entries.rows(); i++) {
            notes.setInt(entries.column(0).id(i), first + i + 1);
        }
    }

    @Override
    void forget() {
        results.clear();
    }
}
