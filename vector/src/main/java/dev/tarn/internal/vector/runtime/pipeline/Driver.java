package dev.tarn.internal.vector.runtime.pipeline;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.runtime.profile.Meter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** One task of a pipeline: it moves one batch one stage further with each step. */
final class Driver implements Task {
    private final Flow flow;
    private final Meter sinkMeter;
    private final Arena arena;
    private final BatchReader reader;
    private final List<Operator> operators = new ArrayList<>();
    private final Sink.Intake intake;
    /** How many operators hold an input that they have not used up. The last of them goes next. */
    private int depth;

    Driver(Flow flow, Source.Readers readers, Sink sink, Meter sinkMeter, Arena arena) {
        this.flow = flow;
        this.sinkMeter = sinkMeter;
        this.arena = arena;
        // The reader closes before the memory that it reads into.
        Arena memory = arena.newTaskChild();
        this.reader = arena.own(readers.factory().apply(memory));
        for (Flow.Stage stage : flow.stages()) {
            operators.add(stage.factory().apply(memory));
        }
        this.intake = sink.newIntake();
    }

    @Override
    public Poll step() {
        long start = System.nanoTime();
        if (intake.catchUp()) {
            sinkMeter.addTimeSince(start);
            return Poll.NOTHING_YET;
        }
        for (int i = depth; i < operators.size(); i++) {
            if (operators.get(i).isSatisfied()) {
                return finish();
            }
        }
        CompletableFuture<?> full = intake.backPressure();
        if (full != null) {
            return new Poll.Blocked(full);
        }
        return depth == 0 ? read() : resumeOperator();
    }

    private Poll read() {
        long start = System.nanoTime();
        Poll poll = reader.poll();
        flow.meter().addTimeSince(start);
        if (poll instanceof Poll.Ready ready) {
            pass(ready.batch(), flow.meter());
        }
        return poll == Poll.Done.DONE ? finish() : poll;
    }

    private Poll resumeOperator() {
        Meter meter = flow.stages().get(depth - 1).meter();
        long start = System.nanoTime();
        Batch batch = operators.get(depth - 1).next();
        meter.addTimeSince(start);
        if (batch == null) {
            depth--;
        } else {
            pass(batch, meter);
        }
        return Poll.NOTHING_YET;
    }

    private void pass(Batch batch, Meter maker) {
        if (batch.isEmpty()) {
            return;
        }
        maker.addRows(batch.rows());
        long start = System.nanoTime();
        if (depth == operators.size()) {
            intake.add(batch);
            sinkMeter.addTimeSince(start);
        } else {
            operators.get(depth).accept(batch);
            flow.stages().get(depth++).meter().addTimeSince(start);
        }
    }

    private Poll finish() {
        operators.forEach(Operator::finish);
        arena.close();
        long start = System.nanoTime();
        intake.finish();
        sinkMeter.addTimeSince(start);
        return Poll.Done.DONE;
    }
}
