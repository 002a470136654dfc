package dev.tarn.internal.vector.runtime.pipeline;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.runtime.profile.Meter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The pipelines of one statement. Each starts as soon as its prerequisites are met. */
public final class Pipelines {
    private record Pipeline(Flow flow, Sink sink, Meter sinkMeter) {}

    private record Ending(List<Signal> drained, Sink sink, Meter meter, Signal finished) {}

    private final List<Pipeline> pipelines = new ArrayList<>();
    private final List<Ending> endings = new ArrayList<>();
    private volatile @Nullable TaskGroup started;

    /** Ends flows in a sink, whose time goes to {@code meter}. Returns what fires when the sink has finished. */
    public Signal connect(List<Flow> flows, Sink sink, Meter meter) {
        flows.forEach(flow -> pipelines.add(new Pipeline(flow, sink, meter)));
        Signal finished = new Signal();
        endings.add(new Ending(flows.stream().map(Flow::drained).toList(), sink, meter, finished));
        return finished;
    }

    /** Starts these pipelines among the tasks of others that are running. {@code then} runs once every sink has finished. */
    public void startBeside(Pipelines running, Arena arena, Runnable then) {
        Signal.afterAll(endings.stream().map(Ending::finished).toList(), then);
        start(requireNonNull(running.started), arena);
    }

    public void start(TaskGroup tasks, Arena arena) {
        started = tasks;
        for (Ending ending : endings) {
            Signal.afterAll(
                    ending.drained(),
                    () -> tasks.submit(
                            timed(ending.sink()::finishStep, ending.meter()), () -> nextRound(ending, tasks)));
        }
        for (Pipeline pipeline : pipelines) {
            Signal.afterAll(pipeline.flow().prerequisites(), () -> {
                Opening opening = new Opening(pipeline.flow());
                tasks.submit(opening, () -> drive(pipeline, opening.readers(), tasks, arena));
            });
        }
    }

    private static void nextRound(Ending ending, TaskGroup tasks) {
        List<Task> pieces = ending.sink().nextRound().stream()
                .map(piece -> timed(piece, ending.meter()))
                .toList();
        if (pieces.isEmpty()) {
            ending.finished().fire();
        } else {
            submitAll(pieces, tasks, () -> nextRound(ending, tasks));
        }
    }

    private static Task timed(BooleanSupplier step, Meter meter) {
        return () -> {
            long start = System.nanoTime();
            boolean finished = step.getAsBoolean();
            meter.addTimeSince(start);
            return finished ? Poll.Done.DONE : Poll.NOTHING_YET;
        };
    }

    private static void submitAll(List<Task> all, TaskGroup tasks, Runnable then) {
        List<Signal> ends = new ArrayList<>();
        for (Task task : all) {
            Signal end = new Signal();
            ends.add(end);
            tasks.submit(task, end::fire);
        }
        Signal.afterAll(ends, then);
    }

    private static void drive(Pipeline pipeline, Source.Readers readers, TaskGroup tasks, Arena arena) {
        List<Task> drivers = Stream.<Task>generate(() ->
                        new Driver(pipeline.flow(), readers, pipeline.sink(), pipeline.sinkMeter(), arena.newChild()))
                .limit(Math.min(readers.parallelism(), tasks.threads()))
                .toList();
        submitAll(drivers, tasks, pipeline.flow().drained()::fire);
    }

    /** Opens a source, yielding while it loads its metadata. */
    private static final class Opening implements Task {
        private final Flow flow;
        private @Nullable CompletableFuture<Source.Readers> opened;

        Opening(Flow flow) {
            this.flow = flow;
        }

        @Override
        public Poll step() {
            if (opened == null) {
                long start = System.nanoTime();
                opened = flow.source().open();
                flow.meter().addTimeSince(start);
            }
            return opened.isDone() ? Poll.Done.DONE : new Poll.Blocked(opened);
        }

        Source.Readers readers() {
            return requireNonNull(opened).join();
        }
    }
}
