package dev.tarn.internal.vector.runtime;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.operator.group.GroupSink;
import dev.tarn.internal.vector.operator.spill.PackedRows;
import dev.tarn.internal.vector.operator.spill.Spill;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.runtime.pipeline.Flow;
import dev.tarn.internal.vector.runtime.pipeline.Inline;
import dev.tarn.internal.vector.runtime.pipeline.Signal;
import dev.tarn.internal.vector.runtime.pipeline.Source;
import dev.tarn.internal.vector.runtime.profile.Meter;
import dev.tarn.internal.vector.table.Parts;
import dev.tarn.internal.vector.table.Scan;
import dev.tarn.internal.vector.table.ScanMetrics;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the first step of a {@link Plan.PartialAggregate}: it takes each part's groups from the cache, or computes and keeps them.
 *
 * <p>A part with too many groups ends the attempt, usually at the first file. The second step then gives nothing, and a plain aggregation
 * that was waiting behind it takes all the rows.
 */
final class PartialGroups {
    /** More groups than fit here save too little over reading the part. */
    static final long LARGEST_PART_BYTES = 256 << 10;

    /** One batch of wide keys fills a table of this size. */
    static final long SMALLEST_TABLE_BYTES = 2 << 20;

    private static final int TABLES_SHARE = 8;

    private static final long LARGEST_TABLE_BYTES = 32 << 20;
    private static final int KEY_BYTES = 400;
    private static final Source.Readers NO_ROWS = new Source.Readers(0, arena -> () -> Poll.Done.DONE);

    private final Plan.PartialAggregate plan;
    private final QueryCache.Aggregation aggregation;
    private final QueryCache.Shelf shelf;
    private final Flow input;
    private final Meter meter;
    private final Spill spill;
    private final long room;
    private final List<Type> types;
    private final Map<Integer, Pending> pending = new ConcurrentHashMap<>();
    private final AtomicLong bytes = new AtomicLong();

    private volatile @Nullable Rollup rollup;
    private volatile @Nullable Scan scan;
    private volatile boolean isAbandoned;

    private record Key(QueryCache.Aggregation aggregation, Object part) {}

    /** A part that is being computed, with the groups of the tasks that have ended. */
    private record Pending(Key key, int tasks, List<PackedRows> ended) {}

    /** Takes the input as assembled, a single flow that this reads for itself. */
    PartialGroups(Plan.PartialAggregate plan, Output input, Assembly assembly) {
        this.plan = plan;
        QueryCache cache = requireNonNull(assembly.query().cache());
        this.aggregation = cache.aggregation(plan.shape());
        this.shelf = cache.partials();
        this.input = input.flows().get(0);
        this.spill = assembly.newSpill();
        this.room = tableBytes(assembly);
        this.meter =
                input.above("Aggregate", () -> Descriptions.of(plan.first()) + spill.describe() + "; file by file");
        this.types = Field.types(plan.first().fields());
    }

    /** Returns how large each thread's table may grow. The second step holds memory at the same time. */
    static long tableBytes(Assembly assembly) {
        return Math.min(LARGEST_TABLE_BYTES, assembly.arena().budget().limit() / TABLES_SHARE / assembly.threads());
    }

    /** Takes the second step as assembled, a single flow, and has its rows kept as they pass. */
    Output keeping(Output merged) {
        Flow flow = merged.flows().get(0);
        Meter unseen = merged.meter().timeOnly();
        Source kept = () -> isAbandoned
                ? CompletableFuture.completedFuture(NO_ROWS)
                : flow.source()
                        .open()
                        .thenApply(groups -> new Source.Readers(
                                groups.parallelism(), arena -> Inline.flow(flow, groups.factory(), unseen, arena)))
                        .thenApply(this::rolledUp);
        return new Output(
                List.of(new Flow(kept, unseen, List.of(), flow.prerequisites(), flow.drained())), merged.meter());
    }

    private Source.Readers rolledUp(Source.Readers groups) {
        Rollup all = rollup;
        return all == null ? groups : all.keeping(groups, types);
    }

    /** Returns the groups of each part. */
    Output assemble() {
        Source groups = () -> ScanSource.openScanOf(input).thenApply(this::readers);
        return new Output(List.of(Flow.from(groups, meter, input.prerequisites())), meter);
    }

    /** Returns the rows of the input if the attempt was abandoned, and otherwise none. They come after the second step's. */
    Output rowsIfAbandoned(Output merged) {
        Source rows = Source.of(() -> isAbandoned ? Source.Readers.of(requireNonNull(scan)) : NO_ROWS);
        return new Output(
                List.of(new Flow(rows, input.meter(), input.stages(), merged.drained(), new Signal())), meter);
    }

    private Source.Readers readers(Scan opened) {
        scan = opened;
        return opened.parts().map(this::byPart).orElseGet(() -> withoutParts(opened));
    }

    /** Without keys no plain aggregation waits behind this one, so the first step still runs. */
    private Source.Readers withoutParts(Scan opened) {
        isAbandoned = !plan.first().keys().isEmpty();
        return isAbandoned
                ? NO_ROWS
                : new Source.Readers(opened.parallelism(), arena -> {
                    GroupSink sink = new GroupSink(plan.first(), spill, arena);
                    return BucketGroups.read(
                            new BucketGroups.Work(sink, sink::groups),
                            Inline.flow(input, opened::newReader, meter, arena),
                            arena);
                });
    }

    private Source.Readers byPart(Parts parts) {
        List<Object> versions =
                IntStream.range(0, parts.count()).mapToObj(parts::version).toList();
        Rollup all = new Rollup(aggregation, shelf, versions);
        rollup = all;
        Rollup earlier = all.earlier().orElse(null);
        PackedRows rolledUp = earlier == null ? null : shelf.find(earlier);
        List<PackedRows> found = new ArrayList<>(List.of(Objects.requireNonNullElse(rolledUp, PackedRows.NONE)));
        List<Integer> missing = new ArrayList<>();
        int tasks = 0;
        for (int part = 0; part < parts.count(); part++) {
            if (earlier != null && rolledUp != null && earlier.has(versions.get(part))) {
                continue;
            }
            Key key = new Key(aggregation, versions.get(part));
            PackedRows rows = shelf.find(key);
            if (rows == null) {
                missing.add(part);
                pending.put(part, new Pending(key, parts.taskCount(part), new ArrayList<>()));
                tasks += parts.taskCount(part);
            } else {
                found.add(rows);
            }
        }
        ((ScanSource) input.source())
                .metrics()
                .add(ScanMetrics.Counter.PARTS_FROM_CACHE, parts.count() - missing.size());
        AtomicReference<PackedRows> untaken = new AtomicReference<>(PackedRows.concat(found));
        Function<Arena, Parts.Reader> sharing = parts.readersOf(missing);
        return new Source.Readers(
                1 + tasks,
                arena -> Inline.sequence(List.of(
                        () -> requireNonNull(untaken.getAndSet(PackedRows.NONE)).reader(types, arena),
                        () -> new Computing(sharing.apply(arena), arena))));
    }

    private void keep(int part, PackedRows rows) {
        Pending its = requireNonNull(pending.get(part));
        synchronized (its) {
            its.ended().add(rows);
            if (its.ended().size() == its.tasks()) {
                shelf.keep(its.key(), KEY_BYTES, PackedRows.concat(its.ended()));
                pending.remove(part);
            }
        }
    }

    /** Groups one task after another. */
    private final class Computing implements BatchReader {
        private final Parts.Reader parts;
        private final Arena arena;
        private final BatchReader rows;
        private @Nullable Task task;

        private record Task(int part, GroupSink sink, BatchReader groups, PackedRows.Packer packer, Arena memory) {}

        Computing(Parts.Reader parts, Arena arena) {
            this.parts = parts;
            this.arena = arena;
            this.rows = Inline.flow(input, memory -> parts, meter, arena);
        }

        @Override
        public Poll poll() {
            Task current = task == null ? begin() : task;
            if (current == null || isAbandoned) {
                return Poll.Done.DONE;
            }
            Poll poll = current.groups().poll();
            if (poll instanceof Poll.Ready ready) {
                current.packer().add(ready.batch());
            }
            if (!plan.first().keys().isEmpty()
                    && (current.sink().heldBytes() > room || current.packer().hasGivenUp())) {
                aggregation.hasTooManyGroups = true;
                isAbandoned = true;
            } else if (poll == Poll.Done.DONE) {
                end(current);
                return Poll.NOTHING_YET;
            }
            return poll;
        }

        private @Nullable Task begin() {
            int part = parts.nextTask();
            if (part < 0) {
                return null;
            }
            Arena memory = arena.newChild();
            GroupSink sink = new GroupSink(plan.first(), spill, memory);
            task = new Task(
                    part,
                    sink,
                    BucketGroups.read(new BucketGroups.Work(sink, sink::groups), rows, memory),
                    new PackedRows.Packer(types, LARGEST_PART_BYTES, memory),
                    memory);
            return task;
        }

        private void end(Task ended) {
            task = null;
            ended.memory().close();
            ended.packer()
                    .finish()
                    .filter(groups -> bytes.addAndGet(KEY_BYTES + groups.byteSize()) <= shelf.limit())
                    .ifPresentOrElse(groups -> keep(ended.part(), groups), () -> aggregation.hasTooManyGroups = true);
        }
    }
}
