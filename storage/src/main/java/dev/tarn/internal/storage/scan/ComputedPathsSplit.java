package dev.tarn.internal.storage.scan;

import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.RowFilter;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.expression.Exprs;
import dev.tarn.internal.vector.expression.eval.Evaluator;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.table.ColumnPath;
import dev.tarn.internal.vector.table.Condition;
import dev.tarn.internal.vector.table.ScanRequest;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Gives the paths of a split that can read only whole columns, by computing them.
 *
 * @param width the table's number of columns, from which the paths are numbered
 */
public record ComputedPathsSplit(Split split, int width, List<ColumnPath> paths) implements ForwardingSplit {
    @Override
    public List<Prefetch.Factory> remoteFiles() {
        return split.remoteFiles().stream()
                .<Prefetch.Factory>map(file -> (read, arena) -> file.open(ofWholeColumns(read), arena))
                .toList();
    }

    @Override
    public BatchReader open(SplitRead read, Arena arena) {
        SplitRead whole = ofWholeColumns(read);
        List<Integer> columns = whole.request().columns();
        List<Test> tests = conditions(read.request(), false).stream()
                .map(condition -> new Test(projection(condition.columns(), columns, arena), condition.newFilter(arena)))
                .toList();
        UnaryOperator<Batch> returned = projection(read.request().columns(), columns, arena);
        BatchReader rows = arena.own(split.open(whole, arena));
        return () -> {
            Poll poll = rows.poll();
            if (!(poll instanceof Poll.Ready ready)) {
                return poll;
            }
            Batch batch = ready.batch();
            for (int i = 0; i < tests.size() && !batch.isEmpty(); i++) {
                batch = tests.get(i).apply(batch);
            }
            return batch.isEmpty() ? Poll.NOTHING_YET : new Poll.Ready(returned.apply(batch));
        };
    }

    private record Test(UnaryOperator<Batch> input, RowFilter filter) {
        Batch apply(Batch batch) {
            int[] passing = new int[Batch.MAX_ROWS];
            return batch.select(passing, filter.select(input.apply(batch), passing));
        }
    }

    private SplitRead ofWholeColumns(SplitRead read) {
        ScanRequest request = read.request();
        List<Integer> columns = Stream.concat(
                        request.columns().stream(),
                        conditions(request, false).stream().flatMap(condition -> condition.columns().stream()))
                .map(column ->
                        column < width ? column : paths.get(column - width).column())
                .distinct()
                .toList();
        return new SplitRead(
                new ScanRequest(columns, conditions(request, true), null, request.shortcuts(), request.metrics()),
                read.firstRowId(),
                read.positions(),
                read.claims(),
                read.workspace());
    }

    /** Returns the conditions that the split tests itself, or the others. One that may fail stays behind those on paths, which may guard it. */
    private List<Condition> conditions(ScanRequest request, boolean own) {
        return request.conditions().stream()
                .filter(condition -> own
                        == (condition.isPure() && condition.columns().stream().allMatch(column -> column < width)))
                .toList();
    }

    /** Returns what makes the wanted columns from a batch of those that were read. */
    private UnaryOperator<Batch> projection(List<Integer> wanted, List<Integer> read, Arena arena) {
        List<Evaluator> evaluators =
                wanted.stream().map(column -> evaluator(column, read, arena)).toList();
        return batch ->
                new Batch(evaluators.stream().map(each -> each.evaluate(batch)).toList(), batch.rows());
    }

    private Evaluator evaluator(int column, List<Integer> read, Arena arena) {
        if (column < width) {
            int place = read.indexOf(column);
            return batch -> batch.column(place);
        }
        ColumnPath path = paths.get(column - width);
        return Evaluators.evaluator(Exprs.remap(path.value(), read::indexOf), path.environment(), arena);
    }
}
