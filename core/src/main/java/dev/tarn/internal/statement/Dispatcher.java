package dev.tarn.internal.statement;

import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.catalog.Failover;
import dev.tarn.internal.settings.GroupSettings;
import dev.tarn.internal.settings.SessionSettings;
import dev.tarn.internal.sql.catalog.Catalog;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.vector.table.Table;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Plans a statement on the primary warehouse or, while that is down, on the standby, and has it answered or carried out. */
public record Dispatcher(ChangeRunner changes, @Nullable Failover failover) {

    private static final Set<ErrorKind> MAY_BE_STALE = Set.of(ErrorKind.NOT_FOUND, ErrorKind.INVALID_STATEMENT);

    public void run(StatementContext context, String sql, List<@Nullable Object> values) {
        Request request = new Request(sql, new Parameters(sql, values));
        Optional<String> outage = Optional.ofNullable(failover).flatMap(Failover::outage);
        if (outage.isPresent()) {
            runOnStandby(context, request, outage.get());
            return;
        }
        Statement statement;
        try {
            statement = planOnPrimary(context, request);
            if (answer(context, statement)) {
                return;
            }
        } catch (TarnException e) {
            runOnStandby(
                    context,
                    request,
                    Optional.ofNullable(failover)
                            .filter(any -> e.kind() == ErrorKind.IO)
                            .flatMap(Failover::probe)
                            .orElseThrow(() -> e));
            return;
        }
        context.admit(GroupSettings.WRITES, true);
        changes.run(context, statement, request.planning(context, Duration.ZERO));
    }

    private boolean answer(StatementContext context, Statement statement) {
        context.cursor().planned();
        return new QueryRunner(context, changes.writes()).answer(statement);
    }

    /** Only queries see the snapshots that a session holds, or stale ones. A write must start from the latest. */
    private static Statement planOnPrimary(StatementContext context, Request request) {
        SessionSettings settings = context.settings().session();
        Supplier<Statement> fresh = request.planning(context, Duration.ZERO);
        if (!settings.holdSnapshots() && settings.maxStaleness().isZero()) {
            return fresh.get();
        }
        Statement statement;
        try {
            statement = onHeld(context, request.planning(context, settings.maxStaleness()));
        } catch (TarnException e) {
            if (settings.maxStaleness().isZero() || !MAY_BE_STALE.contains(e.kind())) {
                throw e;
            }
            // What it names may be newer than our last look.
            statement = onHeld(context, fresh);
        }
        if (statement instanceof Statement.Write || statement instanceof Statement.Analyze) {
            return fresh.get();
        }
        boolean stores = statement instanceof Statement.CreateTable
                || statement instanceof Statement.Copy
                || statement instanceof Statement.OnTemporary;
        return stores && !settings.maxStaleness().isZero() ? onHeld(context, fresh) : statement;
    }

    private static Statement onHeld(StatementContext context, Supplier<Statement> planning) {
        return context.settings().session().holdSnapshots()
                ? context.pins().through(context.session().held(), planning)
                : planning.get();
    }

    private void runOnStandby(StatementContext primary, Request request, String outage) {
        Failover standby = requireNonNull(failover);
        StatementContext context = primary.on(standby.standby());
        Statement statement;
        try {
            statement = request.planning(context, Duration.ZERO).get();
        } catch (TarnException e) {
            throw new TarnException(e.kind(), e.getMessage() + "\n" + standby.warning(outage, List.of()), e);
        }
        List<Table> tables = List.of();
        if (statement instanceof Statement.Select select) {
            tables = select.rows().tables();
        } else if (statement instanceof Statement.Explain explain) {
            tables = explain.query().rows().tables();
        }
        context.cursor().warn(standby.warning(outage, tables));
        if (!answer(context, statement)) {
            throw new TarnException(
                    ErrorKind.IO,
                    "The primary warehouse is down (%s), and the standby serves only queries.".formatted(outage));
        }
    }

    private record Request(String sql, Parameters parameters) {

        Supplier<Statement> planning(StatementContext context, Duration staleness) {
            Catalog catalog = context.catalog(staleness);
            return () -> parameters.plan(
                    context.environment().zone(),
                    values -> context.planToRun(
                            sql, values, catalog, context.environment().now()));
        }
    }
}
