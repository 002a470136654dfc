package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.batch.BytesVector;
import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.data.type.Bytes;
import java.util.Objects;

/** What the aggregates that keep every value make of them. */
public final class Finishers {
    private static final Bytes COMMA = Bytes.utf8(",");

    private Finishers() {}

    public static void array(CollectingAggregate.Group group, Vector into) {
        ListVector arrays = (ListVector) into;
        for (int place = 0; place < group.count(); place++) {
            arrays.elements().append(group.values(), group.rows().get(place));
        }
        arrays.endList();
    }

    public static void joined(CollectingAggregate.Group group, Vector into) {
        byte[] separator = ((Bytes) Objects.requireNonNullElse(group.option(), COMMA)).array();
        BytesVector values = (BytesVector) group.values();
        long length = (group.count() - 1L) * separator.length;
        for (int place = 0; place < group.count(); place++) {
            length += values.length(group.rows().get(place));
        }
        BytesVector texts = (BytesVector) into;
        long at = texts.extend(ByteSizes.checkLength(length));
        for (int place = 0; place < group.count(); place++) {
            int row = group.rows().get(place);
            if (place > 0) {
                texts.data().write(at, separator, 0, separator.length);
                at += separator.length;
            }
            texts.data().write(at, values.data(), values.start(row), values.length(row));
            at += values.length(row);
        }
    }

    /** Of values that are equally frequent, takes the one that came first. */
    public static void mostFrequent(CollectingAggregate.Group group, Vector into) {
        Vector values = group.values();
        group.sort();
        GroupRows sorted = group.rows();
        int best = sorted.get(0);
        int most = 0;
        int runStart = 0;
        for (int i = 0; i < sorted.count(); i++) {
            runStart = values.compare(sorted.get(i), values, sorted.get(runStart)) == 0 ? runStart : i;
            int count = i - runStart + 1;
            if (count > most || (count == most && sorted.get(runStart) < best)) {
                best = sorted.get(runStart);
                most = count;
            }
        }
        into.append(values, best);
    }
}
