package dev.tarn.internal.vector.operator.join;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.operator.spill.Spill;
import dev.tarn.internal.vector.operator.spill.SpilledPartitions;
import dev.tarn.internal.vector.plan.JoinKey;
import dev.tarn.internal.vector.plan.JoinKind;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.runtime.pipeline.Inline;
import dev.tarn.internal.vector.runtime.pipeline.Operator;
import dev.tarn.internal.vector.runtime.pipeline.Source;
import dev.tarn.internal.vector.table.Condition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One run of a join: what its build, its probes and its last pass share.
 *
 * <p>If the build side does not fit in memory, both sides go to disk in partitions by their keys, and the last pass
 * runs a join of its own for each partition. Keys cannot split every join on a range, which may have few or none. Its
 * partitions are in the end joined a block of build rows at a time.
 */
public final class HashJoin {
    /** How many blocks would fill the memory, for each partition that may be joined at the same time. */
    private static final int BLOCKS_IN_MEMORY = 3;

    final JoinKind kind;
    final List<JoinKey> keys;
    final Expr condition;
    final Expr mark;
    /** The key stands for the mark {@code x = y} of an uncorrelated IN, so a NULL on either side means "unknown". */
    final boolean nullAware;

    final List<Type> buildTypes;
    final Environment environment;
    final JoinTable table;
    /** The build side of all partitions together. */
    final JoinBuild whole;

    final @Nullable RangeCondition ranges;
    /** Given if the build side is one of several blocks. */
    final @Nullable BlockVerdicts blockVerdicts;

    private final Plan.Join plan;
    private final List<Type> probeTypes;
    private final Spill spill;
    private final Arena arena;
    private final JoinBuild build;
    private final SpilledPartitions spilledProbe;

    /** Takes a join whose parameters are bound. */
    public HashJoin(Plan.Join plan, boolean indexesRanges, Environment environment, Spill spill, Arena arena) {
        this(
                plan,
                indexesRanges
                        ? RangeCondition.of(
                                        plan.condition(), plan.probe().fields().size())
                                .orElse(null)
                        : null,
                environment,
                spill,
                null,
                null,
                arena);
    }

    private HashJoin(
            Plan.Join plan,
            @Nullable RangeCondition ranges,
            Environment environment,
            Spill spill,
            @Nullable JoinBuild whole,
            @Nullable BlockVerdicts blockVerdicts,
            Arena arena) {
        this.plan = plan;
        this.ranges = ranges;
        this.blockVerdicts = blockVerdicts;
        this.kind = plan.kind();
        this.probeTypes = Field.types(plan.probe().fields());
        this.buildTypes = Field.types(plan.build().fields());
        this.condition = plan.condition();
        this.environment = environment;
        this.spill = spill;
        this.arena = arena;
        Optional<JoinKey> markKey = markAsKey(plan, probeTypes.size());
        this.nullAware = markKey.isPresent();
        this.keys = markKey.map(List::of).orElse(plan.keys());
        this.mark = nullAware ? Expr.Literal.TRUE : plan.mark();
        boolean canSpill = blockVerdicts == null && (ranges != null || !keys.isEmpty());
        this.build = new JoinBuild(buildTypes, keys, ranges, canSpill, environment, spill, arena);
        this.table = build.table();
        this.whole = whole == null ? build : whole;
        this.spilledProbe = new SpilledPartitions(
                probeTypes, keys.stream().map(JoinKey::probe).toList(), spill, arena);
    }

    private static Optional<JoinKey> markAsKey(Plan.Join join, int probeWidth) {
        if (join.keys().isEmpty()
                && join.condition().equals(Expr.Literal.TRUE)
                && join.mark() instanceof Expr.Compare compare
                && compare.comparison() == Comparison.EQUAL
                && compare.left() instanceof Expr.ColumnRef left
                && compare.right() instanceof Expr.ColumnRef right
                && (left.index() < probeWidth) != (right.index() < probeWidth)) {
            return Optional.of(new JoinKey(
                    Math.min(left.index(), right.index()), Math.max(left.index(), right.index()) - probeWidth, false));
        }
        return Optional.empty();
    }

    /** Returns whether the finished build may serve any number of probe sides in turn. */
    public boolean isReusable() {
        return !build.isSpilled() && !tracksMatches();
    }

    public Sink build() {
        return build;
    }

    /** Returns the probe for one task, once the build has finished. */
    public Operator newProbe(Arena arena) {
        return build.isSpilled() ? Operator.into(spilledProbe.newWriter(arena)) : new Probe(this, arena);
    }

    /**
     * Returns a condition on {@code probeKey} that every matching probe row meets, once the build has finished.
     *
     * @param key the place of that key among the join's keys
     */
    public Optional<Condition> filterOn(int key, Expr probeKey) {
        return build.isSpilled()
                ? Optional.empty()
                : JoinFilters.of(table.keyTable().keys().get(key), probeKey, environment, arena);
    }

    /** Returns what to add to the join's line in a profile. */
    public String describe() {
        return (build.rangeIndex() == null ? "" : "; range index") + spill.describe();
    }

    @Nullable
    RangeSearch newRangeSearch(Arena memory) {
        RangeIndex index = build.rangeIndex();
        return ranges == null || index == null ? null : new RangeSearch(ranges, index, environment, memory);
    }

    boolean tracksMatches() {
        return kind.keepsUnmatchedBuild() || kind == JoinKind.RIGHT_SEMI;
    }

    /** Returns the rows that can be given only after all probing, often none. */
    public Source.Readers lastPass() {
        if (build.isSpilled()) {
            return Source.Readers.ofParts(Spill.PARTITIONS, this::joinPartition);
        }
        return Source.Readers.ofParts(
                tracksMatches() ? (table.rows().size() + Batch.MAX_ROWS - 1) / Batch.MAX_ROWS : 0, this::buildRows);
    }

    private BatchReader joinPartition(int partition, Arena memory) {
        if (ranges != null && (keys.isEmpty() || whole != build)) {
            return joinBlocks(partition, memory);
        }
        return new HashJoin(plan, ranges, environment, spill.deeper(), whole, null, memory)
                .inline(() -> build.readSpilled(partition, memory), () -> spilledProbe.read(partition, memory));
    }

    private BatchReader joinBlocks(int partition, Arena memory) {
        BatchReader buildRows = build.readSpilled(partition, memory);
        BlockVerdicts verdicts = new BlockVerdicts(memory);
        Supplier<BatchReader> nextBlock =
                () -> Inline.scoped(block -> joinBlock(buildRows, partition, verdicts, block), memory);
        return Inline.sequence(() -> Stream.iterate(nextBlock, any -> !verdicts.isLastBlock(), UnaryOperator.identity())
                .iterator());
    }

    /** Joins all of a partition's probe rows with as many of its next build rows as fit. */
    private BatchReader joinBlock(BatchReader buildRows, int partition, BlockVerdicts verdicts, Arena memory) {
        HashJoin block = new HashJoin(plan, ranges, environment, spill, whole, verdicts, memory);
        int shares = BLOCKS_IN_MEMORY * (keys.isEmpty() ? 1 : Spill.PARTITIONS);
        BatchReader fitting = () -> {
            if (block.build.hasRows() && block.build.fillsShare(shares)) {
                return Poll.Done.DONE;
            }
            Poll poll = buildRows.poll();
            if (poll == Poll.Done.DONE) {
                verdicts.noteLastBlock();
            }
            return poll;
        };
        verdicts.startBlock();
        return block.inline(() -> fitting, () -> spilledProbe.read(partition, memory));
    }

    /** Returns a reader that runs the whole join by itself. */
    public BatchReader inline(Supplier<BatchReader> buildRows, Supplier<BatchReader> probeRows) {
        return Inline.sequence(List.of(
                () -> Inline.drain(buildRows.get(), build.newIntake()),
                () -> Inline.until(build::finishStep),
                () -> Inline.through(probeRows.get(), newProbe(arena)),
                () -> lastPass().factory().apply(arena)));
    }

    /** Returns those of a batch of build rows that matched, for a right semi join, or else those that did not. */
    private BatchReader buildRows(int batch, Arena memory) {
        int first = batch * Batch.MAX_ROWS;
        int[] selected = IntStream.range(
                        first, first + Math.min(Batch.MAX_ROWS, table.rows().size() - first))
                .filter(row -> table.isMatched(row) == (kind == JoinKind.RIGHT_SEMI))
                .toArray();
        List<Column> padding = kind.returnsProbe() ? nulls(probeTypes, memory) : List.of();
        return BatchReader.of(new Batch(padding, selected.length)
                .beside(table.rows().select(selected, selected.length).columns()));
    }

    static List<Column> nulls(List<Type> types, Arena arena) {
        List<Column> columns = new ArrayList<>();
        for (Vector vector : Vector.createAll(types, arena)) {
            vector.appendNull();
            vector.freeze();
            columns.add(Column.constant(vector));
        }
        return columns;
    }
}
