package dev.tarn.internal.vector.runtime;

import dev.tarn.internal.vector.operator.join.HashJoin;
import dev.tarn.internal.vector.operator.spill.Spill;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.runtime.pipeline.Flow;
import dev.tarn.internal.vector.runtime.pipeline.Inline;
import dev.tarn.internal.vector.runtime.pipeline.Signal;
import dev.tarn.internal.vector.runtime.pipeline.Source;
import dev.tarn.internal.vector.runtime.profile.Meter;
import dev.tarn.internal.vector.table.Shortcut;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Joins two large tables a bucket at a time, where equal keys share a bucket. Each thread then builds small tables of its
 * own, which stay in the CPU's cache and seldom spill.
 */
record BucketJoin(Assembly assembly, Plan.Join plan, int buckets) {
    /** A smaller build side makes a small table anyway, and its keys are worth more as a filter on the probe side. */
    private static final long FEWEST_BUILD_ROWS = 100_000;

    /** Takes a join whose parameters are bound. Returns nothing if it cannot run this way, or would gain nothing. */
    static Optional<BucketJoin> of(Plan.Join plan, Assembly assembly) {
        BucketedInput probe = BucketedInput.of(plan.probe(), assembly.query()).orElse(null);
        BucketedInput build = BucketedInput.of(plan.build(), assembly.query()).orElse(null);
        if (probe == null
                || build == null
                || !assembly.query().uses(Shortcut.BUCKET_JOINS)
                || !isOnBucketKey(plan, probe, build)
                || !build.keepsWholePartitions()
                || build.table().estimatedRows() < FEWEST_BUILD_ROWS) {
            return Optional.empty();
        }
        return build.survey(assembly)
                .filter(built -> built.rows() >= FEWEST_BUILD_ROWS && built.keepBusy(assembly.threads()))
                .filter(built -> probe.survey(assembly)
                        .filter(probed -> probed.count() == built.count())
                        .isPresent())
                .map(built -> new BucketJoin(assembly, plan, built.count()));
    }

    private static boolean isOnBucketKey(Plan.Join plan, BucketedInput probe, BucketedInput build) {
        return probe.bucketing().function().equals(build.bucketing().function())
                && IntStream.range(0, build.bucketing().columns().size())
                        .allMatch(place -> plan.keys().stream()
                                .anyMatch(key -> probe.placeInKey(key.probe()) == place
                                        && build.placeInKey(key.build()) == place));
    }

    /** Takes the two sides as assembled, each a single flow that this join reads for itself. */
    Output assemble(Output probeRows, Output buildRows) {
        Spill spill = assembly.newSpill();
        Meter meter = new Meter(
                "Hash join",
                () -> Descriptions.of(plan) + "; bucket by bucket" + spill.describe(),
                null,
                List.of(probeRows.meter(), buildRows.meter()));
        Flow probeFlow = probeRows.flows().get(0);
        Flow buildFlow = buildRows.flows().get(0);
        boolean indexesRanges = assembly.query().uses(Shortcut.RANGE_JOINS);
        Source joined = () -> ScanSource.openScanOf(probeFlow)
                .thenCombine(
                        ScanSource.openScanOf(buildFlow),
                        (probeScan, buildScan) -> Source.Readers.ofParts(
                                buckets,
                                (bucket, memory) -> new HashJoin(
                                                plan, indexesRanges, assembly.environment(), spill, memory)
                                        .inline(
                                                () -> Inline.flow(
                                                        buildFlow,
                                                        buildScan.ofBucket(bucket)::newReader,
                                                        meter,
                                                        memory),
                                                () -> Inline.flow(
                                                        probeFlow,
                                                        probeScan.ofBucket(bucket)::newReader,
                                                        meter,
                                                        memory))));
        List<Signal> prerequisites = Stream.of(probeFlow, buildFlow)
                .flatMap(flow -> flow.prerequisites().stream())
                .toList();
        return new Output(List.of(Flow.from(joined, meter, prerequisites)), meter);
    }
}
