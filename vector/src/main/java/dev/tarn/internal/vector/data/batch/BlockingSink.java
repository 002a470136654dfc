package dev.tarn.internal.vector.data.batch;

import java.util.function.Consumer;

/** Hands each batch, in order, to code that may block. */
public record BlockingSink(Consumer<Batch> consumer) implements Sink {

    @Override
    public Intake newIntake() {
        return consumer::accept;
    }

    @Override
    public boolean blocks() {
        return true;
    }
}
