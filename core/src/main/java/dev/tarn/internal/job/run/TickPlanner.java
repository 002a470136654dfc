package dev.tarn.internal.job.run;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.catalog.WithTable;
import dev.tarn.internal.job.Job;
import dev.tarn.internal.job.JobEngine;
import dev.tarn.internal.sql.catalog.Catalog;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.MaterializedViewStatement;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.statement.WriteStatement;
import dev.tarn.internal.sql.text.SqlText;
import dev.tarn.internal.statement.StatementContext;
import dev.tarn.internal.statement.TimestampFlow;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.cast.JavaValues;
import dev.tarn.internal.vector.table.BatchTable;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Plans a job's statement, and what goes with it, for one tick. */
record TickPlanner(StatementContext context, Job job, LocalDateTime tick) {
    /** The name by which checks know a run's rows. */
    static final String OUTPUT = "output";

    Statement statement() {
        return plan(job.sql(), context.catalog());
    }

    private Statement plan(String sql, Catalog catalog) {
        return plan(sql, JavaValues.literal(tick), catalog);
    }

    private Statement plan(String sql, Expr.Literal time, Catalog catalog) {
        String marked = SqlText.withMarkersFor("tick", sql);
        return context.plan(marked, Collections.nCopies(SqlText.parameterCount(marked), time), catalog);
    }

    /** Returns the query that counts the rows for which a condition is false. A condition with an aggregate has one row. */
    BoundPlan violations(String condition, Table output) {
        String sql =
                "SELECT count(*) FROM (SELECT (%s\n) AS holds FROM %s) WHERE NOT holds".formatted(condition, OUTPUT);
        return ((Statement.Select)
                        plan(sql, new WithTable(context.catalog(), new TableName(job.database(), OUTPUT), output)))
                .rows();
    }

    /** Returns one statement that removes this tick's rows from a table, and adds others. */
    WriteStatement.Change swap(Table target, String column, Table rows) {
        String delete = "DELETE FROM %s WHERE %s = :tick"
                .formatted(TableName.of(target.name()).quoted(), SqlText.quote(column));
        return ((WriteStatement.Change) ((Statement.Write) plan(delete, context.catalog())).statement())
                .andInserting(rows);
    }

    JobEngine.Facts inspect() {
        Expr.Literal time = JavaValues.literal(tick);
        Statement statement;
        try {
            statement = plan(job.sql(), time, context.catalog());
        } catch (TarnException e) {
            throw new TarnException(e.kind(), "In the statement after DO: " + e.getMessage(), e);
        }
        List<SqlText.Marker> markers = SqlText.markers(SqlText.withMarkersFor("tick", job.sql()));
        boolean zoned = new TimestampFlow(statement, markers, Collections.nCopies(markers.size(), time)).meetsZoned();
        WriteStatement write = statement instanceof Statement.Write each ? each.statement() : null;
        if (statement instanceof Statement.Select select) {
            checkTickColumn(null);
            return factsOf(select.rows(), null, zoned);
        } else if (write instanceof WriteStatement.Insert insert) {
            checkTickColumn(insert);
            return factsOf(insert.rows(), insert, zoned);
        } else if (write instanceof WriteStatement.Change change) {
            return new JobEngine.Facts(
                    "",
                    "Tarn cannot tell whether its %s would count twice. Write it as an INSERT."
                            .formatted(change.verb()),
                    false,
                    null,
                    zoned);
        } else if (write instanceof WriteStatement.OnTable
                || statement instanceof Statement.Analyze
                || statement instanceof Statement.Copy
                || statement instanceof Statement.Replicate
                || (statement instanceof Statement.OnMaterializedView view
                        && view.statement() instanceof MaterializedViewStatement.Refresh)) {
            return new JobEngine.Facts("", null, false, null, zoned);
        }
        throw invalid("A job runs a query, a statement that changes a table, or a CALL, REFRESH, ANALYZE or COPY.");
    }

    private JobEngine.Facts factsOf(BoundPlan rows, WriteStatement.@Nullable Insert insert, boolean zoned) {
        for (Job.Check check : job.checks()) {
            try {
                violations(check.condition(), BatchTable.of(OUTPUT, rows.plan().fields(), List.of()));
            } catch (TarnException e) {
                // The position is one in a query that the user never saw.
                String reason = String.valueOf(e.getMessage()).replaceFirst("^Line \\d+, column \\d+: ", "");
                throw new TarnException(e.kind(), "In check %s: %s".formatted(check.name(), reason), e);
            }
        }
        List<Object> versions = rows.tables().stream()
                .map(table -> table.version().<Object>map(known -> known).orElseGet(UUID::randomUUID))
                .toList();
        return new JobEngine.Facts(
                UUID.nameUUIDFromBytes((job.sql() + versions).getBytes(StandardCharsets.UTF_8))
                        .toString(),
                insert == null ? null : whyNotRepeatable(insert),
                true,
                insert == null ? null : insert.table().name(),
                zoned);
    }

    private @Nullable String whyNotRepeatable(WriteStatement.Insert insert) {
        if (job.settings().tickColumn() != null) {
            return null;
        }
        if (insert.rows().tables().contains(insert.table())) {
            return "it reads %s, and so a tick would build on its own earlier result. Write each tick's rows to a table of their own, with a 'tick_column', and add them up from there."
                    .formatted(insert.table().name());
        }
        if (insert.overwritten() != null || insert.table().writable().absorbsRepeats()) {
            return null;
        }
        return insert.table().schema().primaryKeys().isEmpty()
                ? "running a tick again would add its rows to %s twice. Name the column that holds :tick in 'tick_column', or give the table a primary key."
                        .formatted(insert.table().name())
                : "running a tick again would count its rows twice in the aggregates of %s. Write each tick's rows to a table of their own, with a 'tick_column', and add them up from there."
                        .formatted(insert.table().name());
    }

    private void checkTickColumn(WriteStatement.@Nullable Insert insert) {
        String column = job.settings().tickColumn();
        if (column == null) {
            return;
        }
        if (insert == null
                || insert.overwritten() != null
                || !insert.table().writable().canSwapRows()) {
            throw invalid(
                    "'tick_column' needs an INSERT INTO an append table, or into a deduplicating one without 'sequence.field'.");
        }
        TableSchema schema = insert.table().schema();
        Field field = schema.fields().get(Field.placeOf(column, schema.fields()));
        if (!(field.type() instanceof Type.Timestamp)
                || !(schema.primaryKeys().isEmpty() || schema.primaryKeys().contains(field.name()))) {
            throw invalid("The tick column '%s' must be a TIMESTAMP, and part of the primary key if there is one."
                    .formatted(field.name()));
        }
    }

    private static TarnException invalid(String message) {
        return new TarnException(ErrorKind.INVALID_STATEMENT, message);
    }
}
