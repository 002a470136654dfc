package dev.tarn.internal.job.run;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.job.Attempt;
import dev.tarn.internal.job.Job;
import dev.tarn.internal.job.OutputDigest;
import dev.tarn.internal.result.Columns;
import dev.tarn.internal.result.RowValues;
import dev.tarn.internal.session.PageRunner;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.statement.WriteStatement;
import dev.tarn.internal.statement.ChangeRunner;
import dev.tarn.internal.statement.StatementContext;
import dev.tarn.internal.statement.ViewFinder;
import dev.tarn.internal.vector.data.batch.Batch;
import dev.tarn.internal.vector.data.batch.Sink;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.cast.JavaValues;
import dev.tarn.internal.vector.operator.spill.Spill;
import dev.tarn.internal.vector.operator.spill.Spool;
import dev.tarn.internal.vector.table.BatchTable;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.TableSchema;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Runs a job's statement for one tick. The rows of a query or an INSERT are computed once, checked, and only then handed on. */
final class TickRunner {
    private final ChangeRunner changes;
    private final StatementContext context;
    private final Job job;
    private final Attempt attempt;
    private final Arena memory;
    private final TickPlanner planner;

    TickRunner(ChangeRunner changes, StatementContext context, Job job, Attempt attempt, Arena memory) {
        this.changes = changes;
        this.context = context;
        this.job = job;
        this.attempt = attempt;
        this.memory = memory;
        this.planner = new TickPlanner(context, job, attempt.tick());
    }

    void run() {
        Statement statement = planner.statement();
        WriteStatement write = statement instanceof Statement.Write each ? each.statement() : null;
        if (statement instanceof Statement.Select select) {
            checkedOutput(new ViewFinder(context).rewrite(select).rows())
                    .ifPresent(output -> attempt.deliver(output.estimatedRows(), () -> rowsOf(output)));
        } else if (write instanceof WriteStatement.Insert insert) {
            checkedOutput(insert.rows()).ifPresent(output -> insert(insert, output));
        } else if (write instanceof WriteStatement.Change change) {
            commit(change, () -> WriteStatement.OnTable.of(planner.statement()), changed -> changed);
        } else {
            changes.run(context, statement, planner::statement);
            context.cursor().drain();
            attempt.succeed(context.cursor().updateCount().orElse(0));
        }
    }

    private void insert(WriteStatement.Insert first, Table firstOutput) {
        if (firstOutput.estimatedRows() == 0 && first.overwritten() == null && !swaps()) {
            attempt.succeed(0);
            return;
        }
        AtomicReference<Table> output = new AtomicReference<>(firstOutput);
        Supplier<WriteStatement.OnTable> replanning = () -> {
            WriteStatement.Insert again = (WriteStatement.Insert) WriteStatement.OnTable.of(planner.statement());
            // Rows that were computed from the target itself are out of date once another writer has changed it.
            if (again.rows().tables().contains(again.table())
                    || !again.table()
                            .schema()
                            .fields()
                            .equals(first.table().schema().fields())) {
                checkedOutput(again.rows()).ifPresent(output::set);
            }
            return writing(again, requireNonNull(output.get()));
        };
        attempt.writeByUrgency(
                context.cursor()::checkNotCancelled,
                () -> commit(
                        writing(first, firstOutput),
                        replanning,
                        changed -> requireNonNull(output.get()).estimatedRows()));
    }

    private boolean swaps() {
        return attempt.isRepeat() && job.settings().tickColumn() != null;
    }

    private WriteStatement.OnTable writing(WriteStatement.Insert insert, Table output) {
        return swaps()
                ? planner.swap(insert.table(), requireNonNull(job.settings().tickColumn()), output)
                : new WriteStatement.Insert(insert.table(), BoundPlan.scanning(output), insert.overwritten());
    }

    /** @param reported from the rows that the writer got to those that the run is said to have written */
    private void commit(
            WriteStatement.OnTable statement, Supplier<WriteStatement.OnTable> replanning, LongUnaryOperator reported) {
        changes.writes()
                .write(
                        context,
                        statement,
                        replanning,
                        (rows, commit) -> attempt.commit(statement.table(), reported.applyAsLong(rows), commit));
    }

    /** Returns nothing if the rows are those that the tick gave before. */
    private Optional<Table> checkedOutput(BoundPlan rows) {
        List<Field> fields = rows.plan().fields();
        Spool spool = new Spool(Field.types(fields), new Spill(context.budget().spillDirectory()), memory.newChild());
        Sink.Intake intake = spool.newIntake();
        OutputDigest digest = new OutputDigest();
        Consumer<Batch> tickCheck = tickCheck(fields);
        long count = context.cursor().consume(context.start(rows), batch -> {
            tickCheck.accept(batch);
            intake.add(batch);
            digest.add(batch);
        });
        if (!attempt.proceedsWith(digest.value())) {
            return Optional.empty();
        }
        Table output = new BatchTable(TickPlanner.OUTPUT, TableSchema.of(fields), count, 1, () -> spool::read);
        for (Job.Check check : job.checks()) {
            long failing = (Long) requireNonNull(
                    rowsOf(planner.violations(check.condition(), output)).get(0).get(0));
            if (failing > 0) {
                attempt.checkFailed(check, failing);
            }
        }
        attempt.checkNotBlocked();
        return Optional.of(output);
    }

    /** Returns what refuses a row whose tick column holds another time. */
    private Consumer<Batch> tickCheck(List<Field> fields) {
        String column = job.settings().tickColumn();
        if (column == null) {
            return batch -> {};
        }
        int place = Field.placeOf(column, fields);
        Object tick = JavaValues.toPhysical(attempt.tick(), fields.get(place).type(), job.zone());
        return batch -> {
            if (IntStream.range(0, batch.rows())
                    .anyMatch(row -> !Objects.equals(batch.column(place).getValue(row), tick))) {
                throw new TarnException(
                        ErrorKind.INVALID_DATA,
                        "The tick column '%s' must hold :tick in every row, or a rerun could not find them."
                                .formatted(column));
            }
        };
    }

    private List<RowValues> rowsOf(Table output) {
        if (output.estimatedRows() > PageRunner.MOST_ROWS) {
            throw new TarnException(
                    ErrorKind.LIMIT_EXCEEDED, "A job's query hands at most 100,000 rows to a hook. Give it a LIMIT.");
        }
        Columns columns = new Columns(output.schema().fields(), job.zone());
        return rowsOf(BoundPlan.scanning(output)).stream()
                .map(row -> new RowValues(columns, row))
                .toList();
    }

    private List<List<@Nullable Object>> rowsOf(BoundPlan plan) {
        return context.cursor().collect(context.start(plan));
    }
}
