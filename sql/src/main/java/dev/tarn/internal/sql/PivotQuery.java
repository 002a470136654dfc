package dev.tarn.internal.sql;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.rel.Relation;
import dev.tarn.internal.sql.rel.Rels;
import dev.tarn.internal.sql.resolve.PivotValues;
import dev.tarn.internal.sql.resolve.QueryResolver;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.syntax.TableForm;
import dev.tarn.internal.sql.typing.Coerce;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.calcite.rel.RelNode;
import org.jspecify.annotations.Nullable;

/**
 * The query that finds the values of a key of PIVOT.
 *
 * <p>Grouping tells nothing until it has read every row, so the first rows are looked at by themselves. They are all of a small
 * table, and show at once that a key such as an id has too many values.
 *
 * @param distinct all values, or null if {@code first} has no limit
 */
record PivotQuery(
        TableForm.Axis axis, BoundPlan first, @Nullable BoundPlan distinct) {
    private static final long FIRST_ROWS = 10L * Limits.COLUMNS;

    static PivotQuery plan(PivotValues.Missing missing, QueryResolver resolver, StatementPlanner planner) {
        TableForm.Axis axis = missing.axis();
        Relation rows;
        try {
            rows = StatementPlanner.convert(missing.query(), resolver);
        } catch (SqlError e) {
            // Every name was found where the PIVOT stands, so only the outer queries can be lacking.
            throw e.kind() == ErrorKind.NOT_FOUND
                    ? SqlError.unsupported(
                            axis.key().getParserPosition(),
                            "With a column of an outer query, PIVOT without a list of values")
                    : e;
        }
        Relation texts = rows.project(List.of(Coerce.to(rows.columns().get(0), Type.Scalar.VARCHAR)), rows.names());
        if (axis.query() != null) {
            return new PivotQuery(axis, planner.bind(texts), null);
        }
        RelNode first = Rels.sort(
                texts.rel(),
                List.of(),
                Expressions.nullOf(Type.Scalar.BIGINT),
                new Expr.Literal(FIRST_ROWS, Type.Scalar.BIGINT));
        return new PivotQuery(
                axis, planner.bind(texts.with(first)), planner.bind(texts.with(Rels.distinct(texts.rel()))));
    }

    /** Returns the values but NULL, each once: those of a subquery in its order, and any others sorted as text. */
    List<String> run(QueryExecutor executor) {
        Values values = new Values();
        if (executor.run(first, values::add) == FIRST_ROWS && distinct != null) {
            executor.run(distinct, values::add);
        }
        Stream<Bytes> found = values.texts.stream();
        return (axis.query() == null ? found.sorted() : found)
                .map(Bytes::toString)
                .toList();
    }

    private static final class Values {
        private final Set<Bytes> texts = new LinkedHashSet<>();
        private long bytes;

        void add(Batch batch) {
            for (int row = 0; row < batch.rows(); row++) {
                if (batch.columns().get(0).getValue(row) instanceof Bytes text && texts.add(text)) {
                    bytes += text.array().length;
                    if (texts.size() > Limits.COLUMNS) {
                        throw new TarnException(ErrorKind.LIMIT_EXCEEDED, "PIVOT makes more than 10,000 columns.");
                    } else if (bytes > Limits.SQL_BYTES) {
                        throw new TarnException(
                                ErrorKind.LIMIT_EXCEEDED, "The names of the columns of PIVOT take more than 16 MiB.");
                    }
                }
            }
        }
    }
}
