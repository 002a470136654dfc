package dev.tarn.internal.vector.data.batch;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Where pipelines end: it keeps or folds up their rows. Shared by their tasks. */
public interface Sink {
    /** Returns the private part of the sink for one task. May be called from several threads at once. */
    Intake newIntake();

    /**
     * Returns whether adding a batch may block, as it does in another library's writer. Such a sink must end a query. It gets one
     * intake, which is fed on the thread that waits for the query and never on a worker, and has no further steps or rounds.
     */
    default boolean blocks() {
        return false;
    }

    /**
     * Takes one short step of the work that remains once every intake has finished.
     *
     * @return true when none is left
     */
    default boolean finishStep() {
        return true;
    }

    /**
     * Returns more work, to follow {@link #finishStep} and the round before. Its pieces run in parallel, each taking steps
     * until one returns true. There are no more rounds after an empty one.
     */
    default List<BooleanSupplier> nextRound() {
        return List.of();
    }

    /** One task's way into a sink. */
    interface Intake {
        /** Takes a batch that is not empty, copying what it keeps. */
        void add(Batch batch);

        /** Returns what to wait for before adding more, or null if there is room. */
        default @Nullable CompletableFuture<?> backPressure() {
            return null;
        }

        /** Takes one short step of work that must precede anything else, such as spilling. Returns false if there is none. */
        default boolean catchUp() {
            return false;
        }

        /** Called after the last batch. */
        default void finish() {}
    }
}
