package dev.tarn.internal.vector.aggregate;

import dev.tarn.internal.vector.batch.BytesVector;
import dev.tarn.internal.vector.batch.ListVector;
import dev.tarn.internal.vector.batch.Vector;
import dev.tarn.internal.vector.memory.ByteSizes;
import dev.tarn.internal.vector.type.Bytes;
import java.io.ByteArrayOutputStream;
import java.util.List;
import java.util.Objects;

/** What the aggregates that keep every value make of them. */
final class Finishers {
    private static final Bytes COMMA = Bytes.utf8(",");

    private Finishers() {}

    static void array(Collected.Group group, Vector into) {
        ListVector arrays = (ListVector) into;
        group.indexes().forEachOrdered(index -> arrays.elements().append(group.values(), index));
        arrays.endList();
    }

    static void joined(Collected.Group group, Vector into) {
        byte[] separator = ((Bytes) Objects.requireNonNullElse(group.option(), COMMA)).array();
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        group.indexes().forEachOrdered(index -> {
            text.writeBytes(separator);
            text.writeBytes(((BytesVector) group.values()).get(index));
            ByteSizes.checkLength((long) text.size() - separator.length);
        });
        ((BytesVector) into).append(text.toByteArray(), separator.length, text.size() - separator.length);
    }

    /** Of values that are equally frequent, takes the one that came first. */
    static void mostFrequent(Collected.Group group, Vector into) {
        Vector values = group.values();
        List<Integer> sorted = group.sortedIndexes();
        int best = sorted.get(0);
        int most = 0;
        int runStart = 0;
        for (int i = 0; i < sorted.size(); i++) {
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
