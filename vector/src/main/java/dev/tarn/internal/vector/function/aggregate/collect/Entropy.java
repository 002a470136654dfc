package dev.tarn.internal.vector.function.aggregate.collect;

import dev.tarn.internal.vector.data.batch.DoubleVector;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.function.Signature;

/** {@code entropy}, in bits. */
public final class Entropy extends ValueCounts {
    public Entropy(Signature signature, Arena arena) {
        super(signature.parameters().get(0), signature, arena);
    }

    @Override
    void finishGroup(GroupRows values, int group, Vector into) {
        double total = 0;
        for (int place = 0; place < values.count(); place++) {
            total += (double) weights().get(values.get(place));
        }
        double entropy = 0;
        for (int place = 0; place < values.count(); place++) {
            double count = (double) weights().get(values.get(place));
            entropy += count / total * (Math.log(total / count) / Math.log(2));
        }
        ((DoubleVector) into).append(entropy);
    }
}
