package dev.tarn.internal.storage.paimon.shuffle;

import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An intake that makes other rows of those that it gets, for the next one. */
public abstract class ForwardingIntake implements Sink.Intake {
    private final Sink.Intake next;
    private final Arena memory;

    /** @param memory closes when the rows have ended */
    protected ForwardingIntake(Sink.Intake next, Arena memory) {
        this.next = next;
        this.memory = memory;
    }

    @Override
    public final @Nullable CompletableFuture<?> backPressure() {
        return next.backPressure();
    }

    @Override
    public final boolean catchUp() {
        return next.catchUp();
    }

    @Override
    public final void finish() {
        next.finish();
        memory.close();
    }
}
