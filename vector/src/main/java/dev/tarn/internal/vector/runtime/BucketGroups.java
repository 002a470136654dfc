package dev.tarn.internal.vector.runtime;

import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.runtime.pipeline.Flow;
import dev.tarn.internal.vector.runtime.pipeline.Inline;
import dev.tarn.internal.vector.runtime.pipeline.Source;
import dev.tarn.internal.vector.runtime.profile.Meter;
import dev.tarn.internal.vector.table.Shortcut;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Groups or windows a large table a bucket at a time, where no group can span two. Nothing is then merged, and what a
 * thread holds stays in the CPU's cache and seldom spills.
 */
record BucketGroups(Assembly assembly, int buckets) {
    /** Fewer rows fit the cache anyway. */
    private static final long FEWEST_ROWS = 100_000;

    /** A sink for one bucket, and what it has to give once it has finished. */
    record Work(Sink sink, Supplier<Source.Readers> result) {}

    /** Returns nothing unless some columns of an input include its bucket key, and this would be a gain. */
    static Optional<BucketGroups> of(Plan input, List<Integer> keys, Pushdown pushdown, Assembly assembly) {
        // A join's keys may leave too few buckets for the threads.
        if (!assembly.query().uses(Shortcut.BUCKET_GROUPS)
                || !pushdown.filters().isEmpty()) {
            return Optional.empty();
        }
        return BucketedInput.of(input, assembly.query())
                .filter(bucketed ->
                        bucketed.hasKeyAmong(keys) && bucketed.table().estimatedRows() >= FEWEST_ROWS)
                .flatMap(bucketed -> bucketed.survey(assembly))
                .filter(buckets -> buckets.rows() >= FEWEST_ROWS && buckets.keepBusy(assembly.threads()))
                .map(buckets -> new BucketGroups(assembly, buckets.count()));
    }

    /** Takes the input as assembled, a single flow that this reads for itself. */
    Output assemble(Output input, String name, Supplier<String> description, Function<Arena, Work> work) {
        Meter meter = input.above(name, () -> description.get() + "; bucket by bucket");
        Flow flow = input.flows().get(0);
        Source groups = () -> ScanSource.openScanOf(flow)
                .thenApply(scan -> Source.Readers.ofParts(
                        buckets,
                        (bucket, memory) -> read(
                                work.apply(memory),
                                Inline.flow(flow, scan.ofBucket(bucket)::newReader, meter, memory),
                                memory)));
        return new Output(List.of(Flow.from(groups, meter, flow.prerequisites())), meter);
    }

    /** Feeds a sink, and then returns what it has to give. */
    static BatchReader read(Work work, BatchReader rows, Arena memory) {
        return Inline.sequence(List.of(
                () -> Inline.drain(rows, work.sink().newIntake()),
                () -> Inline.rounds(work.sink()),
                () -> work.result().get().factory().apply(memory)));
    }
}
