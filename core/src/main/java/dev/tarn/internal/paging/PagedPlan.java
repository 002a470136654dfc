package dev.tarn.internal.paging;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.vector.data.type.Layout;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.eval.Evaluators;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.SortKey;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An ordered query, as plans that each return the rows after some row. The bound goes down to the scans, so a late page
 * costs what the first does.
 *
 * <p>Rows that tie come in any order, which does no harm while a page has all of them. Only where a page would end among
 * them are they also ordered by the result's columns, at the price of reading those for every candidate.
 */
public final class PagedPlan {
    private final Plan input;
    private final List<SortKey> keys;
    /** The result's columns, in terms of the input's. */
    private final List<Expr> outputs;

    /**
     * Where a page ended.
     *
     * @param values the last row's keys; if rows that tie with it are left, also its tie-breakers
     * @param twins in that case, how many rows with just these values have been returned
     */
    public record Position(List<@Nullable Object> values, long twins) {}

    /** A page's rows of physical values, and its end unless it is the last. */
    public record Cut(
            List<List<@Nullable Object>> rows, @Nullable Position next) {}

    private PagedPlan(Plan input, List<SortKey> keys, List<Expr> outputs) {
        this.input = input;
        this.keys = keys;
        this.outputs = outputs;
    }

    public static PagedPlan of(Statement.Select select) {
        Plan query = select.rows().plan();
        // Ties are broken by the columns in the order that joins leave them in. A cached plan may have ordered its
        // joins for other
        // sizes than those of these snapshots, and so differently from the process that serves the next page.
        if (Plans.contains(
                query,
                node -> (node instanceof Plan.Limit || node instanceof Plan.Window)
                        && Plans.contains(node, Plan.Join.class::isInstance))) {
            query = select.logical().optimizeFor(select.rows().tables());
        }
        return of(query);
    }

    private static PagedPlan of(Plan query) {
        if (Plans.contains(query, node -> node.evaluated().anyMatch(expr -> !Evaluators.isRepeatable(expr)))) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "A query with a volatile function, such as random(), cannot be read in pages.");
        }
        List<Expr> outputs = Plans.columns(query);
        Plan node = query;
        while (node instanceof Plan.Project project) {

            outputs = outputs.stream()
                    .map(output -> Expressions.substitute(output, project.expressions()))
                    .toList();
            node = project.input();
        }
        if (!(node instanceof Plan.Sort sort)) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "A query that is read in pages ends in ORDER BY, without LIMIT or OFFSET.");
        }
        if (sort.keys().stream()
                .anyMatch(key -> sort.fields().get(key.column()).type().isNested())) {
            throw new TarnException(ErrorKind.UNSUPPORTED, "Pages cannot be ordered by an array, a map or a row.");
        }
        return new PagedPlan(sort.input(), sort.keys(), outputs);
    }

    /** Reads one page, with {@code running} to take a plan to its end. */
    public Cut read(@Nullable Position after, int size, Function<Plan, List<List<@Nullable Object>>> running) {
        int width = outputs.size();
        if (after == null || after.twins() == 0) {
            List<List<@Nullable Object>> rows = running.apply(byKeys(after, size + 1));
            if (rows.size() <= size || !tie(rows.get(size - 1), rows.get(size), keys.size())) {
                return cut(rows, size, () -> new Position(rows.get(size - 1).subList(width, width + keys.size()), 0));
            }
        }
        List<List<@Nullable Object>> rows = running.apply(byKeysAndColumns(after, size + 1));
        return cut(rows, size, () -> {
            List<@Nullable Object> last = rows.get(size - 1);
            List<@Nullable Object> values = last.subList(width, last.size());
            if (!tie(last, rows.get(size), keys.size())) {
                return new Position(values.subList(0, keys.size()), 0);
            }
            long twins = rows.subList(0, size).stream()
                    .filter(row -> tie(row, last, values.size()))
                    .count();
            return new Position(
                    values,
                    twins + (after != null && after.twins() > 0 && same(after.values(), values) ? after.twins() : 0));
        });
    }

    private Cut cut(List<List<@Nullable Object>> rows, int size, Supplier<Position> end) {
        return new Cut(
                rows.stream()
                        .limit(size)
                        .map(row -> row.subList(0, outputs.size()))
                        .toList(),
                rows.size() > size ? end.get() : null);
    }

    private boolean tie(List<@Nullable Object> row, List<@Nullable Object> other, int count) {
        int from = outputs.size();
        return same(row.subList(from, from + count), other.subList(from, from + count));
    }

    private static boolean same(List<@Nullable Object> these, List<@Nullable Object> those) {
        return IntStream.range(0, these.size()).allMatch(i -> {
            Object one = these.get(i);
            Object other = those.get(i);
            // The two zeros sort as equal.
            return Objects.equals(one, other)
                    || (one instanceof Double a && other instanceof Double b && a.doubleValue() == b.doubleValue());
        });
    }

    /** Returns the result's columns, and then the keys. */
    private Plan byKeys(@Nullable Position after, int count) {
        BitSet sorted = new BitSet();
        keys.forEach(key -> sorted.set(key.column()));
        Plan top = new Plan.Limit(
                new Plan.Sort(bounded(StableRows.of(input, sorted), after), keys), number(0), number(count));
        return Plans.project(
                top, Stream.concat(outputs.stream(), keyColumns().stream()).toList());
    }

    /** Returns the result's columns, the keys, and then the tie-breakers. */
    private Plan byKeysAndColumns(@Nullable Position after, int count) {
        List<Expr> keyColumns = keyColumns();
        List<Expr> columns = new ArrayList<>(outputs);
        columns.addAll(keyColumns);
        // Text tells apart all values that look different, and has an order.
        outputs.stream()
                .filter(output -> !keyColumns.contains(output) || output.type().layout() == Layout.DOUBLE)
                .map(output -> output.type().isNested() || output.type().layout() == Layout.DOUBLE
                        ? new Expr.Cast(output, Type.Scalar.VARCHAR, false)
                        : output)
                .forEach(columns::add);
        List<SortKey> order = new ArrayList<>();
        for (int i = 0; i < columns.size() - outputs.size(); i++) {
            SortKey key = i < keys.size() ? keys.get(i) : new SortKey(0, false, false);
            order.add(new SortKey(outputs.size() + i, key.descending(), key.nullsFirst()));
        }
        Plan rows = Plans.project(bounded(StableRows.of(input), after), columns);
        long twins = after == null ? 0 : after.twins();
        if (after != null && twins > 0) {
            rows = new Plan.Filter(rows, KeysetConditions.from(rows, order, after.values(), true));
        }
        return new Plan.Limit(new Plan.Sort(rows, order), number(twins), number(count));
    }

    private Plan bounded(Plan rows, @Nullable Position after) {
        if (after == null) {
            return rows;
        }
        List<@Nullable Object> values = after.twins() == 0
                ? after.values()
                : after.values().stream().limit(keys.size()).toList();
        Expr exact = KeysetConditions.from(rows, keys, values, after.twins() > 0);
        SortKey first = keys.get(0);
        return new Plan.Filter(
                KeysetConditions.pushed(
                        rows, first.column(), column -> KeysetConditions.beyond(column, first, values.get(0), true)),
                exact);
    }

    private List<Expr> keyColumns() {
        return keys.stream().map(key -> Plans.columns(input).get(key.column())).toList();
    }

    private static Expr number(long value) {
        return new Expr.Literal(value, Type.Scalar.BIGINT);
    }
}
