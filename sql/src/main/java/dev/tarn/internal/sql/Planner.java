package dev.tarn.internal.sql;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.sql.catalog.PinnedTables;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.parse.JobParser;
import dev.tarn.internal.sql.parse.Parser;
import dev.tarn.internal.sql.resolve.Relations;
import dev.tarn.internal.sql.resolve.Slots;
import dev.tarn.internal.sql.statement.Description;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.syntax.Command;
import dev.tarn.internal.sql.syntax.SqlError;
import dev.tarn.internal.sql.syntax.WriteCommand;
import dev.tarn.internal.sql.text.SqlText;
import dev.tarn.internal.sql.text.Token;
import dev.tarn.internal.sql.text.Tokens;
import dev.tarn.internal.sql.typing.Calls;
import dev.tarn.internal.sql.typing.Windows;
import dev.tarn.internal.sql.validate.UnnestFunction;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.data.memory.HeapBudget;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.function.aggregate.Aggregates;
import dev.tarn.internal.vector.table.Shortcut;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Plans statements, and remembers the plans of queries. Thread-safe; an engine has one.
 *
 * <p>A query passes through the packages {@code parse}, {@code resolve}, {@code validate}, {@code convert}, {@code expand},
 * {@code optimize} and {@code lower}.
 */
public final class Planner {

    /** For parsing alone, which waits for no engine's catalog. */
    private static final DeepStacks PARSING = new DeepStacks();

    private static final long SCRATCH_HEAP_BYTES = 16 << 20;

    private final DeepStacks stacks = new DeepStacks();
    private final PlanCache cache;
    private volatile boolean hasPlanned;

    /** Creates a planner that belongs to no engine, with a small cache of its own. */
    Planner() {
        this(HeapBudget.of(SCRATCH_HEAP_BYTES));
    }

    public Planner(HeapBudget heap) {
        this.cache = new PlanCache(heap);
    }

    /**
     * Exercises the planner's code, which in a new JVM takes seconds. Call it on a spare thread. Once a real statement has come,
     * it does only what every query needs, so as not to take its time.
     *
     * @return false if it was stopped
     */
    public boolean warmUp(BooleanSupplier stopped) {
        return WarmUp.run(stopped, () -> hasPlanned);
    }

    /** Plans a statement without reading rows, so that each PIVOT needs its lists of values. */
    public Statement plan(String sql, List<Expr.Literal> parameters, PlanningContext session) {
        return plan(sql, parameters, session, null);
    }

    /**
     * Plans one statement, which may end in a semicolon.
     *
     * @param parameters a physical value and its type for each {@code ?}
     * @param executor finds the values of a PIVOT that lists none
     */
    public Statement plan(
            String sql, List<Expr.Literal> parameters, PlanningContext session, @Nullable QueryExecutor executor) {
        Slots slots = new Slots(Tokens.of(sql), parameters);
        if (JobParser.takes(slots.tokens())) {
            return new Statement.OnJob(located(sql, new JobParser(slots.tokens(), parameters)::parse));
        }
        PinnedTables pinned = new PinnedTables(session.catalog());
        boolean caches = session.shortcuts().contains(Shortcut.PLAN_CACHE)
                && sql.length() <= PlanCache.LONGEST_SQL
                && !mayNameTemporary(slots.tokens(), session);
        PlanCache.Shape shape = new PlanCache.Shape(caches ? slots.shape() : "", session.database());
        Optional<Statement.Select> cached = caches ? cache.find(shape, slots, pinned) : Optional.empty();
        if (cached.isPresent()) {
            return cached.get();
        }
        hasPlanned = true;
        PlanningAttempts attempts = new PlanningAttempts(slots, pinned, session, executor != null);
        Optional<Statement> planned = onDeepStack(sql, session, () -> attempts.attempt(caches));
        while (planned.isEmpty()) {
            attempts.run(onDeepStack(sql, session, attempts::neededQuery), requireNonNull(executor));
            planned = onDeepStack(sql, session, () -> attempts.attempt(caches));
        }
        Statement statement = planned.get();
        if (caches && !attempts.hasReadRows() && statement instanceof Statement.Select select) {
            cache.put(shape, slots, select);
        }
        return statement;
    }

    /** Plans a statement without values, to learn its types. */
    public Description describe(String sql, PlanningContext session) {
        List<SqlText.Marker> markers = SqlText.markers(sql);
        Slots slots = Slots.withoutValues(Tokens.of(sql));
        if (JobParser.takes(slots.tokens())) {
            return Description.unknown(markers.size());
        }
        PlanningAttempts attempts = new PlanningAttempts(slots, new PinnedTables(session.catalog()), session, true);
        try {
            return onDeepStack(sql, session, () -> attempts.attempt(false))
                    .map(statement -> Description.of(statement, markers))
                    .orElseGet(() -> Description.unknown(markers.size()));
        } catch (TarnException e) {
            // The fault may be only that a value is missing, such as the path of a file.
            if (e.kind() == ErrorKind.INVALID_STATEMENT && !markers.isEmpty()) {
                return Description.unknown(markers.size());
            }
            throw e;
        }
    }

    /** All sessions share the cache, so such a statement neither leaves a plan there nor takes the plan for a stored namesake. */
    private static boolean mayNameTemporary(Tokens tokens, PlanningContext session) {
        return !session.temporaries().isEmpty()
                && tokens.list().stream()
                        .map(token -> token.kind() == Token.Kind.QUOTED_NAME || token.kind() == Token.Kind.STRING
                                ? token.unquoted()
                                : token.text())
                        .anyMatch(session.temporaries()::containsKey);
    }

    /** Returns whether a lower-case name is that of one of Tarn's own functions, of any kind. */
    public static boolean isBuiltIn(String name) {
        return Calls.exists(name)
                || Aggregates.names().contains(name)
                || Windows.NAMES.contains(name)
                || UnnestFunction.NAMES.contains(name);
    }

    /** Returns the table that a pipeline writes to, without looking it up. */
    public static TableName targetOf(String pipeline, PlanningContext session) {
        Tokens tokens = Tokens.of(pipeline);
        Relations relations =
                new Relations(new PinnedTables(session.catalog()), session.database(), ViewPlanner::expand);
        return PARSING.run(
                () -> {},
                () -> located(pipeline, () -> {
                    WriteCommand command = Parser.parse(tokens) instanceof Command.Write write ? write.command() : null;
                    if (command instanceof WriteCommand.Insert insert && !insert.overwrite()) {
                        return relations.qualify(insert.table());
                    }
                    if (command instanceof WriteCommand.Change change) {
                        return relations.qualify(change.target().table());
                    }
                    throw new TarnException(
                            ErrorKind.INVALID_STATEMENT, "A pipeline is one INSERT INTO, MERGE, UPDATE or DELETE.");
                }));
    }

    /** Reads columns as CREATE TABLE declares them: {@code id BIGINT, name STRING}. */
    public static List<Field> columnsOf(String declarations) {
        String row = "ROW(" + declarations + ")";
        return PARSING.run(
                () -> {},
                () -> located(
                        row,
                        () -> ((Type.RowOf) Parser.parseType(row).unchecked().type()).fields()));
    }

    private <T> T onDeepStack(String sql, PlanningContext session, Supplier<T> work) {
        return stacks.run(session.catalog()::checkNotCancelled, () -> located(sql, work));
    }

    private static <T> T located(String sql, Supplier<T> work) {
        try {
            return work.get();
        } catch (SqlError e) {
            throw e.locate(sql);
        } catch (StackOverflowError e) {
            throw new TarnException(ErrorKind.LIMIT_EXCEEDED, "The statement is nested too deeply.", e);
        } catch (RuntimeException | AssertionError e) {
            throw Failures.translate(e);
        }
    }
}
