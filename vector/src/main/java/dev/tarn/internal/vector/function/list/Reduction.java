package dev.tarn.internal.vector.function.list;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.expression.kernel.Kernel;
import dev.tarn.internal.vector.expression.kernel.Positions;
import dev.tarn.internal.vector.function.KernelFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Reduces the arrays of all rows together: the lambda runs on their first elements, then on the second of those that have one, and so on. */
final class Reduction implements Kernel {
    private final boolean hasInitial;
    private final Kernel body;
    private final LongVector position;
    /** The results of the rows that are done, behind a NULL for those without an array. */
    private final Vector finished;
    /** A step reads one of the two, and writes the other. */
    private final List<Vector> partials;

    private final Positions finishedIds = new Positions();
    private final Positions activeRows = new Positions();
    private final Positions going = new Positions();
    private final Positions ending = new Positions();
    private final Positions elementIds = new Positions();

    /** @param hasInitial whether the second argument is the result before the first element. Otherwise that is NULL. */
    Reduction(KernelFactory.Site site, boolean hasInitial, Kernel body) {
        this.hasInitial = hasInitial;
        this.body = body;
        this.position = new LongVector(site.arena());
        this.finished = Vector.create(site.result(), site.arena());
        this.partials = Vector.createAll(List.of(site.result(), site.result()), site.arena());
    }

    @Override
    public void apply(List<Column> arguments, int rows, Vector out) {
        Column lists = arguments.get(0);
        finished.clear();
        finished.appendNull();
        int[] results = finishedIds.ensure(rows);
        Arrays.fill(results, 0, rows, 0);
        int[] active = activeRows.ensure(rows);
        int count = Positions.keepPresent(lists, Column.allRows(), rows, active);
        Column soFar =
                hasInitial ? arguments.get(1).select(Arrays.copyOf(active, count), count) : Column.constant(finished);
        for (int step = 0; count > 0; step++) {
            Cancellation.check();
            int[] places = going.ensure(count);
            int left = retire(lists, step, soFar, active, count, places, results);
            Vector next = partials.get(step % 2);
            next.clear();
            if (left > 0) {
                body.apply(
                        inputs(arguments, step, left == count ? soFar : soFar.select(places, left), active, left),
                        left,
                        next);
            }
            soFar = Column.flat(next);
            count = left;
        }
        out.append(new Column(finished, results), rows);
    }

    /** Keeps the results of the active rows that have no more elements. The others stay; it notes where they were, and returns how many. */
    private int retire(Column lists, int step, Column soFar, int[] active, int count, int[] places, int[] results) {
        ListVector arrays = (ListVector) lists.values();
        int[] done = ending.ensure(count);
        int ended = 0;
        int left = 0;
        for (int i = 0; i < count; i++) {
            int row = active[i];
            if (arrays.length(lists.id(row)) > step) {
                places[left] = i;
                active[left++] = row;
            } else {
                results[row] = finished.size() + ended;
                done[ended++] = i;
            }
        }
        if (ended > 0) {
            if (step == 0 && !hasInitial) {
                throw new TarnException(
                        ErrorKind.INVALID_DATA, "An empty array cannot be reduced without an initial value.");
            }
            finished.append(soFar.select(done, ended), ended);
        }
        return left;
    }

    private List<Column> inputs(List<Column> arguments, int step, Column soFar, int[] active, int count) {
        Column lists = arguments.get(0);
        ListVector arrays = (ListVector) lists.values();
        int[] indexes = elementIds.ensure(count);
        for (int i = 0; i < count; i++) {
            indexes[i] = arrays.start(lists.id(active[i])) + step;
        }
        position.clear();
        position.append(step + 1L);
        List<Column> inputs =
                new ArrayList<>(List.of(soFar, arrays.elementsAt(indexes, count), Column.constant(position)));
        for (Column captured : arguments.subList(hasInitial ? 2 : 1, arguments.size())) {
            inputs.add(captured.select(active, count));
        }
        return inputs;
    }
}
