package dev.tarn.internal.vector.data.batch;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An intake that only stands between a task and the next intake. */
public abstract class ForwardingIntake implements Sink.Intake {
    private final Sink.Intake next;
    private final Runnable ending;

    /** @param ending runs once the next intake has finished */
    protected ForwardingIntake(Sink.Intake next, Runnable ending) {
        this.next = next;
        this.ending = ending;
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
        ending.run();
    }
}
