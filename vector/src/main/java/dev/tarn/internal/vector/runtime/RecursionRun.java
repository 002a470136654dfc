package dev.tarn.internal.vector.runtime;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.operator.UnseenRows;
import dev.tarn.internal.vector.operator.spill.Spill;
import dev.tarn.internal.vector.operator.spill.Spool;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.runtime.pipeline.Flow;
import dev.tarn.internal.vector.runtime.pipeline.Pipelines;
import dev.tarn.internal.vector.runtime.pipeline.Source;
import dev.tarn.internal.vector.runtime.profile.Meter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One run of a {@link Plan.Recursion}, as the reader of its rows.
 *
 * <p>Each round is a small query of its own among the statement's tasks, which spools its rows. The reader returns them, and only then
 * starts the next round on them. So no more than two rounds are held, on disk if need be, and a LIMIT that stops reading ends a
 * recursion that would never end by itself.
 */
final class RecursionRun implements BatchReader {
    private final Plan.Recursion plan;
    private final Assembler outer;
    private final Assembly assembly;
    private final Arena memory;
    private final Spill spill;
    private final @Nullable UnseenRows unseen;
    private final KeptJoins joins;

    /** The first round's operators stand for all in a profile. */
    private final Round first;

    private Added latest;
    private @Nullable Round running;
    private @Nullable BatchReader reading;
    private long rounds;

    /** The rows that the anchor or one round adds. */
    private final class Added implements Sink {
        final Arena arena = memory.newChild();
        final Spool spool = new Spool(Field.types(plan.fields()), spill, arena);
        private volatile boolean hasRows;

        @Override
        public Intake newIntake() {
            Intake kept = spool.newIntake();
            return batch -> {
                synchronized (this) {
                    Batch added = unseen == null ? batch : unseen.among(batch);
                    if (!added.isEmpty()) {
                        hasRows = true;
                        kept.add(added);
                    }
                }
            };
        }
    }

    /** The step, assembled to read the latest rows. */
    private final class Round {
        final Added added = new Added();
        final CompletableFuture<@Nullable Void> done = new CompletableFuture<>();
        final Assembly own;
        final Meter meter;
        private final Assembler assembler;

        Round(List<ScanSource> scans) {
            this.own = new Assembly(assembly.query(), assembly.threads(), memory.newChild(), new Pipelines(), scans);
            this.assembler = new Assembler(own, this::fromOutside);
            Output step = assembler.assemble(plan.step(), Pushdown.NONE);
            this.meter = step.meter();
            own.pipelines().connect(step.flows(), added, meter.timeOnly());
        }

        private Optional<Output> fromOutside(Plan node) {
            if (node instanceof Plan.WorkingTable table && table.identity().equals(plan.identity())) {
                Meter reads = new Meter("Working table", () -> "", null, List.of());
                Source source = Source.of(() -> new Source.Readers(1, latest.spool::read));
                return Optional.of(new Output(List.of(Flow.from(source, reads, List.of())), reads));
            } else if (node instanceof Plan.WorkingTable || (node instanceof Plan.Shared && !changes(node))) {
                return Optional.of(outer.assemble(node, Pushdown.NONE));
            }
            return node instanceof Plan.Join join ? joins.assemble(join, rounds, assembler, own) : Optional.empty();
        }
    }

    private RecursionRun(Plan.Recursion plan, Assembler outer, Assembly assembly) {
        this.plan = plan;
        this.outer = outer;
        this.assembly = assembly;
        this.memory = assembly.arena().newChild();
        this.spill = assembly.newSpill();
        this.unseen = plan.distinct() ? new UnseenRows(Field.types(plan.fields()), memory.newChild()) : null;
        this.joins = new KeptJoins(plan.step(), this::changes, assembly.query(), memory);
        this.latest = new Added();
        this.first = new Round(assembly.scans());
    }

    static Output assemble(Plan.Recursion plan, Assembler outer, Assembly assembly) {
        Output anchor = outer.assemble(plan.anchor(), Pushdown.NONE);
        RecursionRun run = new RecursionRun(plan, outer, assembly);
        Meter meter = new Meter(
                "Recursion",
                () -> (plan.distinct() ? "union" : "union all") + run.spill.describe(),
                null,
                List.of(anchor.meter(), run.first.meter));
        return assembly.breakAt(anchor, run.latest, () -> new Source.Readers(1, arena -> run), meter, run.memory);
    }

    /** Returns whether a node reads the working table, and so has other rows in each round. */
    private boolean changes(Plan node) {
        return (node instanceof Plan.WorkingTable table && table.identity().equals(plan.identity()))
                || node.inputs().stream().anyMatch(this::changes);
    }

    @Override
    public Poll poll() {
        if (running != null) {
            if (!running.done.isDone()) {
                return new Poll.Blocked(running.done);
            }
            end(running);
        }
        if (!latest.hasRows) {
            return Poll.Done.DONE;
        }
        if (reading == null) {
            reading = latest.spool.read(latest.arena.newChild());
        }
        Poll poll = reading.poll();
        if (poll != Poll.Done.DONE) {
            return poll;
        }
        Round next = rounds == 0 ? first : new Round(new ArrayList<>());
        running = next;
        next.own.pipelines().startBeside(assembly.pipelines(), next.own.arena(), () -> next.done.complete(null));
        return new Poll.Blocked(next.done);
    }

    private void end(Round round) {
        if (rounds++ > 0) {
            first.meter.add(round.meter);
        }
        round.own.arena().close();
        joins.endRound();
        latest.arena.close();
        latest = round.added;
        running = null;
        reading = null;
    }
}
