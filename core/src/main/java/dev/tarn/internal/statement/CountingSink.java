package dev.tarn.internal.statement;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.ForwardingIntake;
import dev.tarn.internal.vector.data.batch.ForwardingSink;
import dev.tarn.internal.vector.data.batch.Sink;
import java.util.concurrent.atomic.LongAdder;

/** Counts the rows that pass into another sink. */
final class CountingSink extends ForwardingSink {

    private final LongAdder rows = new LongAdder();

    CountingSink(Sink target) {
        super(target);
    }

    long rows() {
        return rows.sum();
    }

    @Override
    public Intake newIntake() {
        Intake intake = target.newIntake();
        return new ForwardingIntake(intake, () -> {}) {
            @Override
            public void add(Batch batch) {
                rows.add(batch.rows());
                intake.add(batch);
            }
        };
    }
}
