package dev.tarn.internal.session;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.catalog.ForwardingCatalog;
import dev.tarn.internal.result.Cursor;
import dev.tarn.internal.settings.GroupSettings;
import dev.tarn.internal.sql.catalog.Catalog;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.statement.WriteStatement;
import dev.tarn.internal.sql.text.SqlText;
import dev.tarn.internal.statement.Parameters;
import dev.tarn.internal.statement.StatementContext;
import dev.tarn.internal.vector.data.failure.Limits;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.table.Table;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs a list of statements that return no rows. Where all insert constant rows into one table, they make one commit. */
public final class BatchRunner {
    /** Planning many rows as one statement is far quicker than planning each. */
    private static final int ENTRIES_PER_STATEMENT = 500;

    private final Client client;
    private final Consumer<Cursor> watcher;
    private final List<Long> counts = new ArrayList<>();

    /** A statement with the values of its markers. */
    public record Entry(String sql, List<@Nullable Object> parameters) {}

    /** Neighbouring entries with the same text, as one statement. */
    private record Joined(String sql, Parameters values, int entries) {}

    /** @param watcher is shown each cursor before it begins */
    public BatchRunner(Client client, Consumer<Cursor> watcher) {
        this.client = client;
        this.watcher = watcher;
    }

    /** Returns the update counts of the entries that have taken effect. */
    public long[] counts() {
        return counts.stream().mapToLong(Long::longValue).toArray();
    }

    public void run(List<Entry> entries) {
        List<Joined> joined = join(entries);
        if (joined.isEmpty() || !runAsOne(joined, entries.get(0).sql())) {
            for (Entry entry : entries) {
                try (Cursor cursor = client.start(entry.sql(), entry.parameters(), watcher)) {
                    if (!cursor.columns().fields().isEmpty()) {
                        throw new TarnException(ErrorKind.MISUSE, "A batch cannot hold a statement that returns rows.");
                    }
                    counts.add(cursor.updateCount().orElse(0));
                }
            }
        }
    }

    /** Returns nothing unless all are INSERT … VALUES. */
    private static List<Joined> join(List<Entry> entries) {
        List<Joined> joined = new ArrayList<>();
        for (int from = 0, to = 0; from < entries.size(); from = to) {
            String sql = entries.get(from).sql();
            long most = Math.min(ENTRIES_PER_STATEMENT, Math.max(1, Limits.SQL_BYTES / 8 / Math.max(1, sql.length())));
            List<@Nullable Object> values = new ArrayList<>();
            for (;
                    to < entries.size()
                            && to - from < most
                            && entries.get(to).sql().equals(sql);
                    to++) {
                values.addAll(entries.get(to).parameters());
            }
            Optional<String> repeated = SqlText.repeatValues(sql, to - from);
            if (repeated.isEmpty()) {
                return List.of();
            }
            joined.add(new Joined(repeated.get(), new Parameters(repeated.get(), values), to - from));
        }
        return joined;
    }

    private boolean runAsOne(List<Joined> joined, String shown) {
        List<Long> inserted = new ArrayList<>();
        Cursor ended = client.begin(shown, watcher, context -> {
            Supplier<Optional<Statement>> planning = () -> plan(joined, context, inserted);
            planning.get().ifPresent(all -> {
                context.admit(GroupSettings.WRITES, true);
                client.changes().run(context, all, () -> planning.get().orElseThrow());
            });
        });
        if (ended.updateCount().isPresent()) {
            counts.addAll(inserted);
        }
        return ended.updateCount().isPresent();
    }

    private static Optional<Statement> plan(List<Joined> joined, StatementContext context, List<Long> inserted) {
        Map<TableName, Optional<Table>> pinned = new ConcurrentHashMap<>();
        Catalog once = new ForwardingCatalog(context.catalog()) {
            @Override
            public Optional<Table> table(TableName name) {
                return pinned.computeIfAbsent(name, super::table);
            }
        };
        inserted.clear();
        List<List<Expr>> rows = new ArrayList<>();
        WriteStatement.Insert first = null;
        for (Joined each : joined) {
            Statement statement =
                    each.values().plan(context.environment().zone(), values -> context.plan(each.sql(), values, once));
            if (!(statement instanceof Statement.Write write
                    && write.statement() instanceof WriteStatement.Insert insert
                    && insert.rows().plan() instanceof Plan.Rows constants
                    && (first == null || first.table().equals(insert.table())))) {
                return Optional.empty();
            }
            first = first == null ? insert : first;
            rows.addAll(constants.rows());
            inserted.addAll(
                    Collections.nCopies(each.entries(), (long) constants.rows().size() / each.entries()));
        }
        BoundPlan all = new BoundPlan(
                new Plan.Rows(rows, requireNonNull(first).rows().plan().fields()), List.of(), List.of());
        return Optional.of(new Statement.Write(new WriteStatement.Insert(first.table(), all, null)));
    }
}
