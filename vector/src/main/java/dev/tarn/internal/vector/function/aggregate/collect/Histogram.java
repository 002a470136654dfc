package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.batch.ListVector;
import dev.tarn.internal.vector.data.batch.StructVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.failure.Cancellation;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.function.Signature;

/** {@code histogram} of every value. */
public final class Histogram extends ValueCounts {
    public Histogram(Signature signature, Arena arena) {
        super(signature.parameters().get(0), signature, arena);
    }

    @Override
    void finishGroup(GroupRows values, int group, Vector into) {
        if (values.count() == 0) {
            into.appendNull();
            return;
        }
        ListVector maps = (ListVector) into;
        StructVector entries = (StructVector) maps.elements();
        for (int place = 0; place < values.count(); place++) {
            Cancellation.checkAt(place);
            entries.members().get(0).append(rows.vector(0), values.get(place));
            entries.members().get(1).append(weights(), values.get(place));
        }
        entries.extend(values.count());
        maps.endList();
    }
}
