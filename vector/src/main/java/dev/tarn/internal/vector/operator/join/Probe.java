package dev.tarn.internal.vector.operator.join;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.LongVector;
import dev.tarn.internal.vector.data.batch.RowFilter;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.eval.Evaluator;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.operator.hash.KeyLookup;
import dev.tarn.internal.vector.operator.hash.KeyTable;
import dev.tarn.internal.vector.plan.JoinKey;
import dev.tarn.internal.vector.plan.JoinKind;
import dev.tarn.internal.vector.runtime.pipeline.Operator;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams batches past a {@link JoinTable}. Its output is a selection of both sides: no value is copied. */
final class Probe implements Operator {
    /*
     * Each input batch goes through two phases. First we list the pairs of rows with equal keys, a batch of them at a
     * time, drop those that fail the condition, and note a verdict per probe row. The kinds that return pairs return
     * them here. Then one last batch returns the probe rows that their verdict calls for.
     *
     * One match settles the row of a semi, anti or mark join. Such a join goes over the batch in rounds, and lists only a few
     * pairs for each row at first.
     */

    private static final byte NO_MATCH = 0;
    private static final byte MATCH = 1;
    private static final byte UNKNOWN = 2;

    private static final int FIRST_ROUND_PAIRS = 8;

    private final HashJoin join;
    private final JoinKind kind;
    private final JoinTable table;
    private final List<Integer> keyColumns;
    private final KeyLookup finder;
    private final Arena arena;
    private final @Nullable Evaluator mark;
    private final List<Column> padding;
    private final LongVector marks;

    /** By probe row, the next build row to pair it with. */
    private final int[] candidates = new int[Batch.MAX_ROWS];

    private final byte[] verdicts = new byte[Batch.MAX_ROWS];
    private final int[] probeRows = new int[Batch.MAX_ROWS];
    private final int[] buildRows;
    private final int[] passing;

    private @Nullable RangeSearch ranges;
    /** What the listed pairs have yet to meet. */
    private @Nullable RowFilter condition;

    private @Nullable Batch input;
    private int nextRow;
    private int pairsPerRow;
    private boolean needsAnotherRound;

    Probe(HashJoin join, Arena arena) {
        this.join = join;
        this.kind = join.kind;
        this.table = join.table;
        this.keyColumns = join.keys.stream().map(JoinKey::probe).toList();
        this.finder = table.keyTable().newFinder(arena);
        this.arena = arena;
        this.ranges = join.newRangeSearch(arena);
        this.condition = filter(
                ranges == null ? join.condition : requireNonNull(join.ranges).rest());
        this.mark =
                join.mark.equals(Expr.Literal.TRUE) ? null : Evaluators.evaluator(join.mark, join.environment, arena);
        this.padding =
                kind.returnsBuild() && kind.keepsUnmatchedProbe() ? HashJoin.nulls(join.buildTypes, arena) : List.of();
        this.marks = new LongVector(arena);
        this.buildRows = new int[needsPairs() ? Batch.MAX_ROWS : 0];
        this.passing = new int[join.condition.equals(Expr.Literal.TRUE) ? 0 : Batch.MAX_ROWS];
    }

    private @Nullable RowFilter filter(Expr test) {
        return test.equals(Expr.Literal.TRUE) ? null : Evaluators.filter(test, join.environment, arena);
    }

    private boolean needsPairs() {
        return kind.returnsBuild() || ranges != null || condition != null || mark != null;
    }

    @Override
    public boolean isSatisfied() {
        return table.keyTable().size() == 0 && !kind.keepsUnmatchedProbe() && join.blockVerdicts == null;
    }

    @Override
    public void accept(Batch batch) {
        input = batch;
        finder.lookUp(batch.project(keyColumns), candidates);
        if (needsPairs()) {
            startPairs(batch);
            return;
        }
        nextRow = batch.rows();
        for (int row = 0; row < batch.rows(); row++) {
            verdicts[row] = candidates[row] == KeyTable.ABSENT ? NO_MATCH : MATCH;
        }
    }

    private void startPairs(Batch batch) {
        nextRow = 0;
        pairsPerRow = kind.returnsBuild() ? Batch.MAX_ROWS : FIRST_ROUND_PAIRS;
        Arrays.fill(verdicts, 0, batch.rows(), NO_MATCH);
        if (join.blockVerdicts != null) {
            join.blockVerdicts.load(verdicts, batch.rows());
        }
        if (ranges != null && !ranges.start(batch, candidates)) {
            ranges = null;
            condition = filter(join.condition);
        }
        if (ranges == null) {
            table.firstRows(candidates, batch.rows());
        }
    }

    @Override
    public @Nullable Batch next() {
        Batch batch = input;
        if (batch == null) {
            return null;
        }
        if (nextRow < batch.rows()) {
            return nextPairs(batch);
        }
        input = null;
        if (join.blockVerdicts != null) {
            join.blockVerdicts.store(verdicts, batch.rows());
            if (!join.blockVerdicts.isLastBlock()) {
                return null;
            }
        }
        return switch (kind) {
            case INNER, RIGHT, RIGHT_SEMI, RIGHT_ANTI -> null;
            case SEMI -> withVerdict(batch, MATCH);
            case ANTI, LEFT, FULL, SINGLE -> withVerdict(batch, NO_MATCH).beside(padding);
            case MARK -> withMarks(batch);
        };
    }

    private Batch nextPairs(Batch batch) {
        int count = table.isUnique() ? listUniquePairs(batch.rows()) : listPairs(batch.rows());
        if (condition != null && count > 0) {
            count = condition.select(pairs(batch, count), passing);
            for (int i = 0; i < count; i++) {
                probeRows[i] = probeRows[passing[i]];
                buildRows[i] = buildRows[passing[i]];
            }
        }
        if (mark != null && count > 0) {
            noteMarks(mark.evaluate(pairs(batch, count)), count);
        } else if (kind != JoinKind.INNER) {
            noteMatches(count);
        }
        return kind.returnsProbe() && kind.returnsBuild() ? pairs(batch, count) : Batch.EMPTY;
    }

    private int listUniquePairs(int rows) {
        int count = 0;
        for (int row = 0; row < rows; row++) {
            probeRows[count] = row;
            buildRows[count] = candidates[row];
            count += ~candidates[row] >>> 31;
        }
        nextRow = rows;
        return count;
    }

    private int listPairs(int rows) {
        int count = 0;
        for (; nextRow < rows; nextRow++) {
            if (!kind.returnsBuild() && verdicts[nextRow] == MATCH) {
                continue;
            }
            int end = Math.min(Batch.MAX_ROWS, count + pairsPerRow);
            count = ranges == null ? listChain(count, end) : listRange(ranges, count, end);
            if (ranges == null ? candidates[nextRow] != JoinTable.END : ranges.hasMore(nextRow)) {
                if (count == Batch.MAX_ROWS) {
                    return count;
                }
                needsAnotherRound = true;
            }
        }
        if (needsAnotherRound) {
            needsAnotherRound = false;
            nextRow = 0;
            pairsPerRow = Math.min(Batch.MAX_ROWS, pairsPerRow * 4);
        }
        return count;
    }

    /** Writes the next row's pairs into {@code [at, end)}, and returns where they end. */
    private int listChain(int at, int end) {
        int count = at;
        int candidate = candidates[nextRow];
        for (; candidate != JoinTable.END && count < end; candidate = table.nextRow(candidate)) {
            if (!kind.returnsProbe() && condition == null && table.isMatched(candidate)) {
                // Some task has begun to mark this whole chain.
                candidate = JoinTable.END;
                break;
            }
            probeRows[count] = nextRow;
            buildRows[count++] = candidate;
        }
        candidates[nextRow] = candidate;
        return count;
    }

    private int listRange(RangeSearch search, int at, int end) {
        int count = search.list(nextRow, buildRows, at, end, kind.returnsProbe() ? null : table);
        Arrays.fill(probeRows, at, count, nextRow);
        return count;
    }

    private Batch pairs(Batch batch, int count) {
        boolean everyRow = count == batch.rows() && table.isUnique();
        return (everyRow ? batch : batch.select(probeRows, count))
                .beside(table.rows().select(buildRows, count).columns());
    }

    private void noteMatches(int count) {
        for (int i = 0; i < count; i++) {
            if (kind == JoinKind.SINGLE && verdicts[probeRows[i]] == MATCH) {
                throw new TarnException(
                        ErrorKind.INVALID_DATA,
                        "A subquery used as a value returned more than one row. Aggregate it, or add LIMIT 1.");
            }
            verdicts[probeRows[i]] = MATCH;
        }
        if (join.tracksMatches()) {
            for (int i = 0; i < count; i++) {
                table.setMatched(buildRows[i]);
            }
        }
    }

    private void noteMarks(Column values, int count) {
        for (int i = 0; i < count; i++) {
            int row = probeRows[i];
            if (values.isNull(i)) {
                verdicts[row] = verdicts[row] == MATCH ? MATCH : UNKNOWN;
            } else if (values.longs().get(values.id(i)) != 0) {
                verdicts[row] = MATCH;
            }
        }
    }

    private Batch withVerdict(Batch batch, byte verdict) {
        int count = 0;
        for (int row = 0; row < batch.rows(); row++) {
            probeRows[count] = row;
            count += verdicts[row] == verdict ? 1 : 0;
        }
        return count == batch.rows() ? batch : batch.select(probeRows, count);
    }

    private Batch withMarks(Batch batch) {
        boolean nullAware = join.nullAware && join.whole.hasRows();
        marks.reset(batch.rows());
        for (int row = 0; row < batch.rows(); row++) {
            marks.set(row, verdicts[row] == MATCH ? 1 : 0);
            boolean unknownMiss = nullAware
                    && verdicts[row] == NO_MATCH
                    && (join.whole.hasNullKey()
                            || batch.column(keyColumns.get(0)).isNull(row));
            if (unknownMiss || verdicts[row] == UNKNOWN) {
                marks.setNull(row);
            }
        }
        return batch.beside(List.of(Column.flat(marks)));
    }
}
