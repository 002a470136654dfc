package dev.tarn.internal.storage.paimon.compaction;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.paimon.merge.SortedMerge;
import dev.tarn.internal.storage.paimon.rows.PaimonValues;
import dev.tarn.internal.storage.paimon.table.StoredFile;
import dev.tarn.internal.storage.scan.SplitScan;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.RowStore;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.data.type.Values;
import dev.tarn.internal.vector.expression.Comparison;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.eval.ExprCondition;
import dev.tarn.internal.vector.table.Condition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.types.DataType;
import org.roaringbitmap.RoaringBitmap;

/**
 * The runs above a compaction's output level, in which the keys of level 0 are looked up. They are searched as by a query, so a
 * small write reads a few of their pages. Their rows are numbered through all runs.
 */
final class OlderRecords {
    /** More keys than this would leave few pages out, so only their range is used. */
    private static final int MOST_LISTED_KEYS = 8192;

    /** Reading through so few rows costs less than listing the keys first. */
    private static final int FEW_ROWS = 4096;

    private final Rewriter rewriter;
    private final List<List<StoredFile>> runs;
    private final long[] firstRowIds;
    private final NavigableMap<Long, String> fileByFirstRowId = new TreeMap<>();
    private final Map<String, RoaringBitmap> deleted;
    private final List<Condition> conditions = new ArrayList<>();

    /** @param deleted takes the positions of the records that are replaced, by file name */
    OlderRecords(Rewriter rewriter, List<List<StoredFile>> runs, Map<String, RoaringBitmap> deleted) {
        this.rewriter = rewriter;
        this.runs = runs;
        this.deleted = deleted;
        this.firstRowIds = new long[runs.size() + 1];
        for (int run = 0; run < runs.size(); run++) {
            long next = firstRowIds[run];
            for (StoredFile file : runs.get(run)) {
                fileByFirstRowId.put(next, file.meta().fileName());
                next += SplitScan.rowIds(file.rows());
            }
            firstRowIds[run + 1] = next;
        }
    }

    /** Returns a reader of no rows, after which scans leave out most of the keys that some files do not have. */
    BatchReader narrowTo(List<StoredFile> files, Arena arena) {
        if (firstRowIds[runs.size()] <= FEW_ROWS) {
            return () -> Poll.Done.DONE;
        }
        TableSchema schema = rewriter.schema();
        List<Integer> keys = schema.trimmedPrimaryKeys().stream()
                .map(schema.fieldNames()::indexOf)
                .toList();
        if (files.stream().mapToLong(file -> file.meta().rowCount()).sum() > MOST_LISTED_KEYS) {
            requireRange(keys.get(0), files);
            return () -> Poll.Done.DONE;
        }
        RowStore values = new RowStore(keys.stream().map(rewriter.types()::get).toList(), arena);
        return Rewrite.drain(rewriter.read(files, keys, arena), values::append, () -> {
            arena.reserveHeap(2 * values.byteSize());
            for (int key = 0; key < keys.size(); key++) {
                requireAnyOf(keys.get(key), values.vector(key));
            }
            values.close();
        });
    }

    private void requireAnyOf(int column, Vector values) {
        Type type = rewriter.types().get(column);
        List<Expr> distinct = IntStream.range(0, values.size())
                .<Expr>mapToObj(row -> new Expr.Literal(values.getValue(row), type))
                .distinct()
                .toList();
        require(distinct.isEmpty() ? Expr.Literal.FALSE : new Expr.In(new Expr.ColumnRef(column, type), distinct));
    }

    private void requireRange(int column, List<StoredFile> files) {
        DataType stored = rewriter.schema().fields().get(column).type();
        List<Object> bounds = files.stream()
                .flatMap(file -> Stream.of(file.meta().minKey(), file.meta().maxKey()))
                .map(key -> requireNonNull(PaimonValues.get(key, 0, stored)))
                .sorted(Values::compare)
                .toList();
        Type type = rewriter.types().get(column);
        Expr key = new Expr.ColumnRef(column, type);
        require(new Expr.And(List.of(
                new Expr.Compare(Comparison.GREATER_OR_EQUAL, key, new Expr.Literal(bounds.get(0), type)),
                new Expr.Compare(
                        Comparison.LESS_OR_EQUAL, key, new Expr.Literal(bounds.get(bounds.size() - 1), type)))));
    }

    private void require(Expr condition) {
        conditions.add(ExprCondition.of(condition, rewriter.environment()));
    }

    SplitScan scan(int run, List<Integer> columns) {
        return rewriter.search(runs.get(run), columns, conditions, firstRowIds[run]);
    }

    /** Marks a row for its file's deletion vector. */
    void delete(long rowId) {
        Map.Entry<Long, String> file = requireNonNull(fileByFirstRowId.floorEntry(rowId));
        deleted.computeIfAbsent(file.getValue(), name -> new RoaringBitmap()).add((int) (rowId - file.getKey()));
    }

    /**
     * Deletes the older records that those of a deduplicating table replace, and returns the latter without those that lose by
     * {@code sequence.field}.
     *
     * @param records at most one for each key
     */
    BatchReader replacedBy(BatchReader records, RecordColumns columns, Arena arena) {
        RecordColumns narrow = RecordColumns.ordering(rewriter.schema());
        List<Function<Arena, BatchReader>> readers = IntStream.range(0, runs.size())
                .<Function<Arena, BatchReader>>mapToObj(run -> scan(run, narrow.withRowId())::newReader)
                .toList();
        List<Type> types = Stream.concat(narrow.types().stream(), Stream.of(Type.Scalar.BIGINT))
                .toList();
        return new Replacement(
                records, columns, SortedMerge.of(readers, types, narrow.order(), arena), narrow, this::delete);
    }
}
