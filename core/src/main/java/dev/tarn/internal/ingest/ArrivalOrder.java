package dev.tarn.internal.ingest;

import dev.tarn.internal.sql.text.Tokens;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.batch.Column;
import dev.tarn.internal.vector.data.batch.Poll;
import dev.tarn.internal.vector.data.batch.Vector;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.BatchTable;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes the last row of a key win although the pipeline joins, which gives rows in any order. The incoming rows get a column
 * that numbers them, and the statement sorts by it.
 *
 * @param afterStar whether the statement's first {@code *} must leave that column out
 */
record ArrivalOrder(boolean afterStar) {
    private static final Field COLUMN = new Field("_tarn_arrival", Type.Scalar.BIGINT);

    /**
     * Returns null where rows have no order to keep, because they are combined, or the statement gives them one of its own.
     *
     * @param plans tells whether a statement is valid over a table
     */
    static @Nullable ArrivalOrder find(String sql, BatchTable incoming, BiPredicate<String, Table> plans) {
        Tokens tokens = Tokens.of(sql);
        if (!tokens.get(0).is("INSERT")
                || tokens.list().stream().anyMatch(token -> token.is("GROUP") || token.is("DISTINCT"))) {
            return null;
        }
        return Stream.of(new ArrivalOrder(false), new ArrivalOrder(true))
                .filter(order -> plans.test(order.sorted(sql), numbered(incoming)))
                .findFirst()
                .orElse(null);
    }

    String sorted(String sql) {
        Tokens tokens = Tokens.of(sql);
        int last = tokens.size() - (tokens.get(tokens.size() - 1).is(';') ? 2 : 1);
        StringBuilder text = new StringBuilder(sql.substring(0, tokens.get(last).end()));
        if (afterStar) {
            String exclusion = " EXCLUDE (" + COLUMN.name() + ") ";
            InsertHead.bareFrom(tokens)
                    .ifPresentOrElse(
                            from -> text.insert(from.start(), "SELECT *" + exclusion),
                            () -> InsertHead.firstStar(tokens).ifPresent(star -> text.insert(star.end(), exclusion)));
        }
        return text + " ORDER BY " + COLUMN.name();
    }

    static Table numbered(BatchTable rows) {
        List<Field> fields = Stream.concat(rows.schema().fields().stream(), Stream.of(COLUMN))
                .toList();
        return new BatchTable(rows.name(), TableSchema.of(fields), rows.estimatedRows(), 1, () -> memory -> {
            BatchReader reader = rows.sharing().get().apply(memory);
            Vector numbers = Vector.createAll(List.of(COLUMN.type()), memory).get(0);
            AtomicLong next = new AtomicLong();
            return () -> {
                Poll poll = reader.poll();
                if (!(poll instanceof Poll.Ready ready)) {
                    return poll;
                }
                numbers.clear();
                for (int row = 0; row < ready.batch().rows(); row++) {
                    numbers.appendValue(next.getAndIncrement());
                }
                return new Poll.Ready(ready.batch().beside(List.of(Column.flat(numbers))));
            };
        });
    }
}
