package dev.tarn.internal.vector.runtime;

import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.operator.join.HashJoin;
import dev.tarn.internal.vector.plan.JoinKind;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.runtime.pipeline.Flow;
import dev.tarn.internal.vector.runtime.pipeline.Signal;
import dev.tarn.internal.vector.runtime.pipeline.Source;
import dev.tarn.internal.vector.runtime.profile.Meter;
import dev.tarn.internal.vector.table.Shortcut;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Makes the flows of a join, and sends its build keys down its probe side. */
final class JoinAssembler {
    private final Assembly assembly;
    private final Assembler inputs;
    private final Plan.Join plan;
    private final JoinKind kind;
    private final int probeWidth;

    JoinAssembler(Assembly assembly, Assembler inputs, Plan.Join join) {
        this.assembly = assembly;
        this.inputs = inputs;
        this.plan = new Plan.Join(
                join.kind(),
                join.probe(),
                join.build(),
                join.keys(),
                assembly.bind(join.condition()),
                assembly.bind(join.mark()));
        this.kind = join.kind();
        this.probeWidth = kind.returnsProbe() ? join.probe().fields().size() : 0;
    }

    Output assemble(Pushdown pushdown) {
        // Thinning a side whose absence the join pads with NULLs would make up rows, so no filter goes there.
        boolean padsProbe = kind == JoinKind.RIGHT || kind == JoinKind.FULL;
        Pushdown toProbe = padsProbe ? Pushdown.NONE : pushdown.toInput(this::fromProbe);
        Pushdown toBuild = kind.keepsUnmatchedProbe()
                ? Pushdown.NONE
                : pushdown.joinFiltersOnly().toInput(this::fromBuild);
        // A build side that another join thins out may be small,
        // and its keys then spare the probe side most of its work.
        Optional<BucketJoin> byBucket = toBuild.filters().isEmpty() ? BucketJoin.of(plan, assembly) : Optional.empty();
        return byBucket.map(join ->
                        join.assemble(inputs.assemble(plan.probe(), toProbe), inputs.assemble(plan.build(), toBuild)))
                .orElseGet(() -> withOneTable(toProbe, toBuild));
    }

    private Output withOneTable(Pushdown fromAbove, Pushdown toBuild) {
        Arena memory = assembly.arena().newChild();

        HashJoin join = new HashJoin(
                plan, assembly.query().uses(Shortcut.RANGE_JOINS), assembly.environment(), assembly.newSpill(), memory);
        Signal built = new Signal();
        Pushdown toProbe = fromAbove;
        if (!kind.keepsUnmatchedProbe() && assembly.query().uses(Shortcut.JOIN_FILTERS)) {
            for (int i = 0; i < plan.keys().size(); i++) {
                Expr key = plan.probe().column(plan.keys().get(i).probe());
                if (!plan.keys().get(i).nullsMatch() && !key.type().isNested()) {
                    toProbe = toProbe.with(new RuntimeFilter.JoinKeys(key, join, i, built));
                }
            }
        }
        Output build = inputs.assemble(plan.build(), toBuild);
        Output probe = inputs.assemble(plan.probe(), toProbe);

        Meter meter = new Meter(
                plan.keys().isEmpty() ? "Join" : "Hash join",
                () -> Descriptions.of(plan) + join.describe(),
                null,
                List.of(probe.meter(), build.meter()));
        assembly.pipelines().connect(build.flows(), join.build(), meter).then(built::fire);
        List<Flow> flows = new ArrayList<>();
        probe.through(join::newProbe, meter).flows().forEach(flow -> flows.add(flow.after(built)));
        flows.add(Flow.from(Source.of(join::lastPass), meter, probe.drained()).after(built));
        Output output = new Output(flows, meter);
        Signal.afterAll(output.drained(), memory::close);
        return output;
    }

    /** Returns an output column in terms of the probe side: one of its own, or a build key that must equal one. */
    private @Nullable Expr fromProbe(int column) {
        if (column < probeWidth) {
            return plan.probe().column(column);
        }
        return plan.keys().stream()
                .filter(key -> kind == JoinKind.INNER && key.build() == column - probeWidth)
                .map(key -> plan.probe().column(key.probe()))
                .filter(JoinAssembler::equalMeansIdentical)
                .findFirst()
                .orElse(null);
    }

    private @Nullable Expr fromBuild(int column) {
        if (column >= probeWidth) {
            return plan.build().column(column - probeWidth);
        }
        return plan.keys().stream()
                .filter(key -> !kind.keepsUnmatchedBuild() && key.probe() == column)
                .map(key -> plan.build().column(key.build()))
                .filter(JoinAssembler::equalMeansIdentical)
                .findFirst()
                .orElse(null);
    }

    /** 0.0 equals -0.0, yet an expression over them can tell the two apart. */
    private static boolean equalMeansIdentical(Expr key) {
        return key.type().layout() != Layout.DOUBLE && !key.type().isNested();
    }
}
