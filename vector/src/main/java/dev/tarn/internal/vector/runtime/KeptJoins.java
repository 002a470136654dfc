package dev.tarn.internal.vector.runtime;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.operator.join.HashJoin;
import dev.tarn.internal.vector.plan.JoinKey;
import dev.tarn.internal.vector.plan.JoinKind;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.runtime.pipeline.Flow;
import dev.tarn.internal.vector.runtime.pipeline.Signal;
import dev.tarn.internal.vector.runtime.pipeline.Source;
import dev.tarn.internal.vector.runtime.profile.Meter;
import dev.tarn.internal.vector.table.Shortcut;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The hash tables that a recursion keeps from round to round: those of its joins with rows that stay the same.
 *
 * <p>The optimizer mostly collects the working table, whose keys then prune the scan of the other side. That is best for a few rounds
 * over a large table, but a chain of n links would scan its table n times. So once a recursion has proved long, the sides are swapped.
 */
final class KeptJoins {
    /** Building a hash table costs about as much as so many scans. */
    private static final int ROUNDS_BEFORE_SWAP = 16;

    private static final int GUESSED_BYTES_PER_VALUE = 32;
    private static final Set<JoinKind> DECIDED_BY_PROBE =
            EnumSet.of(JoinKind.INNER, JoinKind.LEFT, JoinKind.SEMI, JoinKind.ANTI, JoinKind.MARK, JoinKind.SINGLE);

    private final Query query;
    private final Predicate<Plan> changes;
    private final Arena memory;
    private final IdentityHashMap<Plan.Join, Candidate> candidates = new IdentityHashMap<>();

    private static final class Candidate {
        /** The join, with the side that stays the same as its build. */
        final Plan.Join plan;

        final boolean swapped;

        @Nullable
        Kept table;

        Candidate(Plan.Join plan, boolean swapped) {
            this.plan = plan;
            this.swapped = swapped;
        }
    }

    private record Kept(HashJoin join, Arena memory, Signal built) {}

    /** @param changes tells the nodes that read the working table */
    KeptJoins(Plan step, Predicate<Plan> changes, Query query, Arena memory) {
        this.query = query;
        this.changes = changes;
        this.memory = memory;
        if (query.uses(Shortcut.KEPT_JOINS)) {
            findCandidates(step);
        }
    }

    private void findCandidates(Plan node) {
        // A late fetch goes back to a scan of its own round.
        if (!changes.test(node) || node instanceof Plan.Recursion || node instanceof Plan.Fetch) {
            return;
        }
        if (node instanceof Plan.Join join && DECIDED_BY_PROBE.contains(join.kind())) {
            if (isConstant(join.build())) {
                candidates.put(join, new Candidate(join, false));
            } else if (join.kind() == JoinKind.INNER
                    && !join.keys().isEmpty()
                    && isConstant(join.probe())
                    && guessBytes(join.probe()) < memory.budget().limit() / 2.0) {
                candidates.put(join, new Candidate(swap(join), true));
            }
        }
        node.inputs().forEach(this::findCandidates);
    }

    private boolean isConstant(Plan node) {
        return !changes.test(node) && isRepeatable(node);
    }

    private static boolean isRepeatable(Plan node) {
        return node.evaluated().allMatch(Evaluators::isRepeatable)
                && node.inputs().stream().allMatch(KeptJoins::isRepeatable);
    }

    private double guessBytes(Plan node) {
        return node instanceof Plan.TableScan scan
                ? (double) query.tables().get(scan.table()).estimatedRows()
                        * scan.columns().size()
                        * GUESSED_BYTES_PER_VALUE
                : node.inputs().stream().mapToDouble(this::guessBytes).sum();
    }

    private static Plan.Join swap(Plan.Join join) {
        return new Plan.Join(
                JoinKind.INNER,
                join.build(),
                join.probe(),
                join.keys().stream()
                        .map(key -> new JoinKey(key.build(), key.probe(), key.nullsMatch()))
                        .toList(),
                Exprs.remap(join.condition(), placeAfterSwap(join)));
    }

    private static IntUnaryOperator placeAfterSwap(Plan.Join join) {
        int probeWidth = join.probe().fields().size();
        int buildWidth = join.build().fields().size();
        return column -> column < probeWidth ? column + buildWidth : column - probeWidth;
    }

    /**
     * Returns nothing for a join that is to be assembled as usual.
     *
     * @param rounds how many have ended
     */
    Optional<Output> assemble(Plan.Join join, long rounds, Assembler inputs, Assembly round) {
        Candidate candidate = candidates.get(join);
        if (candidate == null || (candidate.swapped && rounds < ROUNDS_BEFORE_SWAP)) {
            return Optional.empty();
        }
        Output joined = assemble(candidate, inputs, round);
        return Optional.of(
                candidate.swapped
                        ? joined.pick(IntStream.range(0, join.fields().size())
                                .map(placeAfterSwap(join))
                                .boxed()
                                .toList())
                        : joined);
    }

    private Output assemble(Candidate candidate, Assembler inputs, Assembly round) {
        Plan.Join plan = candidate.plan;
        Kept kept = candidate.table;
        Output probe = inputs.assemble(plan.probe(), Pushdown.NONE);
        Output build = kept == null ? inputs.assemble(plan.build(), Pushdown.NONE) : null;
        Meter meter = new Meter(
                plan.keys().isEmpty() ? "Join" : "Hash join",
                () -> Descriptions.of(plan) + "; built once",
                null,
                build == null ? List.of(probe.meter()) : List.of(probe.meter(), build.meter()));
        Kept table = kept == null ? newTable(plan, round) : kept;
        List<Flow> flows = new ArrayList<>();
        probe.through(table.join()::newProbe, meter).flows().forEach(flow -> flows.add(flow.after(table.built())));
        if (build != null) {
            candidate.table = table;
            round.pipelines()
                    .connect(build.flows(), table.join().build(), meter)
                    .then(table.built()::fire);
            flows.add(Flow.from(Source.of(table.join()::lastPass), meter, probe.drained())
                    .after(table.built()));
        }
        return new Output(flows, meter);
    }

    private Kept newTable(Plan.Join plan, Assembly round) {
        Arena arena = memory.newChild();
        Plan.Join bound = new Plan.Join(
                plan.kind(),
                plan.probe(),
                plan.build(),
                plan.keys(),
                round.bind(plan.condition()),
                round.bind(plan.mark()));
        return new Kept(
                new HashJoin(bound, query.uses(Shortcut.RANGE_JOINS), round.environment(), round.newSpill(), arena),
                arena,
                new Signal());
    }

    /** Gives up on the joins that have spilled. */
    void endRound() {
        candidates.values().removeIf(candidate -> {
            Kept table = candidate.table;
            if (table == null || table.join().isReusable()) {
                return false;
            }
            table.memory().close();
            return true;
        });
    }
}
