package dev.tarn.internal.vector.data.batch;

import java.util.List;
import java.util.function.BooleanSupplier;

/** A sink that only stands between the tasks and another, which does all the work that follows the last row. */
public abstract class ForwardingSink implements Sink {
    protected final Sink target;

    protected ForwardingSink(Sink target) {
        this.target = target;
    }

    @Override
    public final boolean blocks() {
        return target.blocks();
    }

    @Override
    public final boolean finishStep() {
        return target.finishStep();
    }

    @Override
    public final List<BooleanSupplier> nextRound() {
        return target.nextRound();
    }
}
