package dev.tarn.internal.vector.runtime.pipeline;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.runtime.profile.Meter;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs small pipelines inside one reader, a step per poll, as an operator does for each of its partitions. */
public final class Inline {
    private Inline() {}

    /** Returns the rows of one reader after another, making each only when the one before has ended. */
    public static BatchReader sequence(Iterable<Supplier<BatchReader>> readers) {
        Iterator<Supplier<BatchReader>> remaining = readers.iterator();
        return new BatchReader() {
            private BatchReader current = () -> Poll.Done.DONE;

            @Override
            public Poll poll() {
                Poll poll = current.poll();
                if (poll != Poll.Done.DONE || !remaining.hasNext()) {
                    return poll;
                }
                current = remaining.next().get();
                return Poll.NOTHING_YET;
            }
        };
    }

    /** Opens a reader in an arena of its own, which closes when the rows end. */
    public static BatchReader scoped(Function<Arena, BatchReader> source, Arena parent) {
        Arena memory = parent.newChild();
        BatchReader rows = memory.own(source.apply(memory));
        return () -> {
            Poll poll = rows.poll();
            if (poll == Poll.Done.DONE) {
                memory.close();
            }
            return poll;
        };
    }

    /** Returns a reader of no rows, which takes steps until one returns true. */
    public static BatchReader until(BooleanSupplier step) {
        return () -> step.getAsBoolean() ? Poll.Done.DONE : Poll.NOTHING_YET;
    }

    /** Returns a reader of no rows, which works through a sink's rounds. */
    public static BatchReader rounds(Sink sink) {
        Deque<BooleanSupplier> pieces = new ArrayDeque<>();
        return until(() -> {
            if (pieces.isEmpty()) {
                return !pieces.addAll(sink.nextRound());
            }
            if (pieces.element().getAsBoolean()) {
                pieces.remove();
            }
            return false;
        });
    }

    /** Returns a reader of no rows, which moves those of {@code from} into an intake and then finishes that. */
    public static BatchReader drain(BatchReader from, Sink.Intake into) {
        return () -> {
            if (into.catchUp()) {
                return Poll.NOTHING_YET;
            }
            Poll poll = from.poll();
            if (poll == Poll.Done.DONE) {
                into.finish();
            } else if (poll instanceof Poll.Ready ready && !ready.batch().isEmpty()) {
                into.add(ready.batch());
                return Poll.NOTHING_YET;
            }
            return poll;
        };
    }

    /** Returns what an operator makes of the rows of {@code from}. */
    public static BatchReader through(BatchReader from, Operator operator) {
        return () -> {
            Batch output = operator.next();
            if (output != null) {
                return new Poll.Ready(output);
            }
            Poll poll = operator.isSatisfied() ? Poll.Done.DONE : from.poll();
            if (poll == Poll.Done.DONE) {
                operator.finish();
            } else if (poll instanceof Poll.Ready ready && !ready.batch().isEmpty()) {
                operator.accept(ready.batch());
                return Poll.NOTHING_YET;
            }
            return poll;
        };
    }

    /** Returns the rows of a flow whose source is read by {@code source}. Their time no longer counts as the consumer's. */
    public static BatchReader flow(Flow flow, Function<Arena, BatchReader> source, Meter consumer, Arena arena) {
        // The reader closes before the memory that it reads into.
        Arena memory = arena.newChild();
        BatchReader rows = arena.own(source.apply(memory));
        Meter maker = flow.meter();
        for (Flow.Stage stage : flow.stages()) {
            rows = through(metered(rows, maker, stage.meter()), stage.factory().apply(memory));
            maker = stage.meter();
        }
        return metered(rows, maker, consumer);
    }

    private static BatchReader metered(BatchReader rows, Meter maker, Meter consumer) {
        return () -> {
            long start = System.nanoTime();
            Poll poll = rows.poll();
            maker.takeTimeSince(start, consumer);
            maker.addRows(poll instanceof Poll.Ready ready ? ready.batch().rows() : 0);
            return poll;
        };
    }
}
