package dev.tarn.internal.session;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.catalog.ForwardingCatalog;
import dev.tarn.internal.paging.PageToken;
import dev.tarn.internal.paging.PagedPlan;
import dev.tarn.internal.paging.TokenKey;
import dev.tarn.internal.result.Columns;
import dev.tarn.internal.result.Cursor;
import dev.tarn.internal.result.RowValues;
import dev.tarn.internal.settings.GroupSettings;
import dev.tarn.internal.sql.catalog.Catalog;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.statement.StatementContext;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.cast.JavaValues;
import dev.tarn.internal.vector.expression.cast.ValueText;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.runtime.Execution;
import dev.tarn.internal.vector.runtime.Query;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.lake.LakeTable;
import dev.tarn.internal.vector.table.lake.Versioned;
import dev.tarn.internal.vector.table.view.View;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one page of an ordered query. */
public final class PageRunner {
    public static final int MOST_ROWS = 100_000;

    private final StatementContext context;
    private final int size;
    private final @Nullable PageToken from;
    private final Map<String, Versioned.Mark> marks = new ConcurrentSkipListMap<>();
    private final Set<String> views = new ConcurrentSkipListSet<>();

    /** A page's rows, and the token of the next if there is one. */
    public record Outcome(List<RowValues> rows, @Nullable String next) {}

    private PageRunner(StatementContext context, int size, @Nullable PageToken from) {
        this.context = context;
        this.size = size;
        this.from = from;
    }

    /** Returns the cursor, which has ended, and hands the page to {@code result}. */
    public static Cursor run(
            Client client,
            String sql,
            List<@Nullable Object> parameters,
            int size,
            @Nullable String token,
            Consumer<Outcome> result) {
        if (size < 1 || size > MOST_ROWS) {
            throw new TarnException(ErrorKind.MISUSE, "A page has 1 to 100,000 rows, not %d.".formatted(size));
        }
        return client.begin(
                sql,
                cursor -> {},
                context -> result.accept(new PageRunner(context, size, token == null ? null : PageToken.parse(token))
                        .read(sql, parameters, client.database())));
    }

    private Outcome read(String sql, List<@Nullable Object> parameters, String database) {
        List<Expr.Literal> values = parameters.stream().map(JavaValues::literal).toList();
        UUID query = PageToken.digest(List.of(
                sql,
                database,
                context.environment().zone(),
                values.stream()
                        .map(value -> value.type() + " "
                                + (value.value() == null
                                        ? ""
                                        : "=" + ValueText.format(value.value(), value.type(), ZoneOffset.UTC)))
                        .toList()));
        if (from != null && !from.query().equals(query)) {
            throw PageToken.refusal("is for another query, other parameters, or another database or time zone");
        }
        Instant now = from == null ? context.environment().now() : from.now();
        if (!(context.planToRun(sql, values, new AsOfFirstPage(context.catalog()), now)
                instanceof Statement.Select select)) {
            throw new TarnException(ErrorKind.INVALID_STATEMENT, "Only a query can be read in pages.");
        }
        context.cursor().planned();
        // Temporary views do not come from the catalog.
        select.logical().views().values().forEach(view -> views.add(view.toString()));
        BoundPlan rows = select.rows();
        TokenKey key = new TokenKey(
                Stream.concat(views.stream(), rows.tables().stream().map(PageRunner::versionOf))
                        .sorted()
                        .toList());
        PagedPlan.Position position = from == null ? null : from.open(key);
        PagedPlan plan = PagedPlan.of(select);
        context.admit(GroupSettings.QUERIES, true);
        PagedPlan.Cut cut = plan.read(position, size, each -> fetch(each, rows, now));
        Columns columns = context.cursor().describe(rows.plan().fields());
        return new Outcome(
                cut.rows().stream().map(row -> new RowValues(columns, row)).toList(),
                cut.next() == null
                        ? null
                        : PageToken.of(query, now, marks, cut.next(), key).toString());
    }

    private static String versionOf(Table table) {
        return table.version()
                .map(version -> table.name() + version.rows())
                .orElseThrow(() -> new TarnException(
                        ErrorKind.UNSUPPORTED,
                        "'%s' has no snapshots to hold its rows still, so it cannot be read in pages."
                                .formatted(table.name())));
    }

    private List<List<@Nullable Object>> fetch(Plan plan, BoundPlan bound, Instant now) {
        Environment session = context.environment();
        Query query = new Query(
                plan,
                bound.tables(),
                bound.parameters(),
                session.at(now, session.zone()),
                context.settings().shortcuts(),
                null,
                bound.repeated());
        return context.cursor().collect(Execution.start(query, context.budget(), context.workers()));
    }

    /** Notes what the first page reads, and shows the same to later ones. */
    private final class AsOfFirstPage extends ForwardingCatalog {
        AsOfFirstPage(Catalog latest) {
            super(latest);
        }

        @Override
        public Optional<Table> table(TableName name) {
            return super.table(name).map(table -> table instanceof LakeTable latest ? restore(latest) : table);
        }

        private Table restore(LakeTable latest) {
            Versioned.Mark now = latest.versioned().mark();
            Versioned.Mark wanted = marks.computeIfAbsent(
                    latest.name(), name -> from == null ? now : from.tables().getOrDefault(name, now));
            return wanted.equals(now)
                    ? latest
                    : context.pins().derive(latest, () -> latest.versioned().at(wanted));
        }

        @Override
        public Optional<View> view(TableName name) {
            Optional<View> found = super.view(name);
            found.ifPresent(view -> views.add(view.toString()));
            return found;
        }
    }
}
