package dev.tarn.internal.vector.function.list;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.expression.kernel.ArgumentRow;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Builds arrays out of the elements of others. It notes which are picked, and copies a batch of them at a time. */
public final class Picks {
    private int[] indexes = new int[16];
    private @Nullable Vector source;
    private @Nullable Vector target;
    private int waiting;

    /** Picks the elements of one row's array. */
    @FunctionalInterface
    public interface Picker {
        void pick(ArgumentRow in, Picks picks);
    }

    private Picks() {}

    public static Kernel kernel(Picker picker) {
        Picks picks = new Picks();
        return (arguments, rows, out) -> {
            ListVector lists = (ListVector) out;
            Vector elements = lists.elements();
            picks.target = elements;
            picks.waiting = 0;
            ArgumentRow in = new ArgumentRow(arguments);
            for (int row = 0; row < rows; row++) {
                picker.pick(in.moveTo(row), picks);
                lists.endListAt(Math.addExact(elements.size(), picks.waiting));
            }
            picks.flush();
        };
    }

    public void add(Vector from, int index) {
        if (from != source || waiting == indexes.length) {
            makeRoom(from);
        }
        indexes[waiting++] = index;
    }

    /** Adds the elements from one index to just before another. */
    public void addRange(Vector from, int start, int end) {
        if (from == source && end - start <= indexes.length - waiting) {
            Column.fillRange(indexes, waiting, start, end - start);
            waiting += end - start;
            return;
        }
        for (int index = start; index < end; index++) {
            add(from, index);
        }
    }

    /** Adds the elements of an array, unless it is NULL. */
    public void addAll(ListVector arrays, int index) {
        if (!arrays.isNull(index)) {
            addRange(arrays.elements(), arrays.start(index), arrays.start(index + 1));
        }
    }

    private void makeRoom(Vector from) {
        if (from == source && indexes.length < Batch.MAX_ROWS) {
            indexes = Arrays.copyOf(indexes, Batch.MAX_ROWS);
        } else {
            flush();
            source = from;
        }
    }

    private void flush() {
        if (waiting > 0) {
            requireNonNull(target).append(new Column(requireNonNull(source), indexes), waiting);
        }
        waiting = 0;
    }
}
