package dev.tarn.internal.vector.runtime.pipeline;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Sink;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Turns each batch into any number of others. One per task. */
public interface Operator {
    /** Takes a batch that is not empty, and stays valid until {@link #next} returns null. */
    void accept(Batch input);

    /** Returns the next batch made from the input, perhaps an empty one, or null when the input is used up. */
    @Nullable
    Batch next();

    /** Returns true once no further input could give any output, so that the pipeline may end early. */
    default boolean isSatisfied() {
        return false;
    }

    /** Called after the last batch, unless the statement fails or is closed first. */
    default void finish() {}

    /** Returns an operator that diverts all rows to an intake. */
    static Operator into(Sink.Intake intake) {
        return new Mapping() {
            @Override
            protected Batch map(Batch input) {
                intake.add(input);
                return Batch.EMPTY;
            }

            @Override
            public void finish() {
                intake.finish();
            }
        };
    }

    static Operator mapping(UnaryOperator<Batch> function) {
        return new Mapping() {
            @Override
            protected Batch map(Batch input) {
                return function.apply(input);
            }
        };
    }

    /** An operator that makes one batch of each. */
    abstract class Mapping implements Operator {
        private @Nullable Batch pending;

        protected abstract Batch map(Batch input);

        @Override
        public final void accept(Batch input) {
            pending = input;
        }

        @Override
        public final @Nullable Batch next() {
            Batch input = pending;
            pending = null;
            return input == null ? null : map(input);
        }
    }
}
