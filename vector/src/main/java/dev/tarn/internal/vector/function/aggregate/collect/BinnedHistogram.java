package dev.tarn.internal.vector.function.aggregate.collect;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Values;
import dev.tarn.internal.vector.function.Signature;
import dev.tarn.internal.vector.function.number.OtherBin;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** {@code histogram} with the upper bounds of its bins, and {@code histogram_exact} with their values. It counts the numbers of the bins. */
public final class BinnedHistogram extends ValueCounts {
    /** The key of the bin for what falls in no other. */
    private final Object other;

    private final boolean exact;

    private final Vector bounds;
    private final LongVector bins;
    private List<?> given = List.of();

    public BinnedHistogram(Signature signature, boolean exact, Arena arena) {
        super(Type.Scalar.BIGINT, signature, arena);
        Type type = signature.parameters().get(0);
        this.other = OtherBin.key(type);
        this.exact = exact;
        this.bounds = Vector.create(type, arena);
        this.bins = new LongVector(arena);
    }

    @Override
    Column counted(Batch arguments) {
        Column values = arguments.column(0);
        Column lists = arguments.column(1);
        bins.reset(arguments.rows());
        for (int row = 0; row < arguments.rows(); row++) {
            if (row == 0 || lists.id(row) != lists.id(row - 1)) {
                turnTo((List<?>) requireNonNull(lists.getValue(row)));
            }
            bins.set(row, binOf(values.values(), values.id(row)));
        }
        return Column.flat(bins);
    }

    private void turnTo(List<?> list) {
        if (list.equals(given)) {
            return;
        }
        if (list.stream().anyMatch(Objects::isNull)) {
            throw new TarnException(ErrorKind.INVALID_DATA, "The bound of a histogram's bin cannot be NULL.");
        }
        given = list;
        bounds.clear();
        list.stream()
                .collect(Collectors.toCollection(() -> new TreeSet<Object>(Values::compare)))
                .forEach(bounds::appendValue);
    }

    private int binOf(Vector values, int index) {
        int low = 0;
        int high = bounds.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (bounds.compare(middle, values, index) < 0) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return exact && low < bounds.size() && bounds.compare(low, values, index) != 0 ? bounds.size() : low;
    }

    @Override
    void finishGroup(GroupRows values, int group, Vector into) {
        if (values.count() == 0) {
            into.appendNull();
            return;
        }
        turnTo((List<?>) option(group));
        long[] counts = new long[bounds.size() + 1];
        for (int place = 0; place < values.count(); place++) {
            int row = values.get(place);
            counts[(int) ((LongVector) rows.vector(0)).get(row)] = weights().get(row);
        }
        List<List<Object>> entries = new ArrayList<>();
        for (int bin = 0; bin < bounds.size(); bin++) {
            entries.add(List.of(requireNonNull(bounds.getValue(bin)), counts[bin]));
        }
        long above = counts[bounds.size()];
        if (above > 0 && given.contains(other)) {
            if (exact || !(other instanceof Double)) {
                throw new TarnException(
                        ErrorKind.INVALID_DATA,
                        "A histogram counts the values outside its bins under '%s', so that cannot be a bin too."
                                .formatted(other));
            }
            // Only NaN is above infinity, and a map has no key twice.
            entries.add(List.of(Double.NaN, above));
        } else if (above > 0) {
            entries.add(List.of(other, above));
        }
        into.appendValue(entries);
    }
}
