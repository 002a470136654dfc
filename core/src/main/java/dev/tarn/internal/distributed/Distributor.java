package dev.tarn.internal.distributed;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.session.Client;
import dev.tarn.internal.settings.GroupSettings;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.statement.StatementContext;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.data.memory.ByteSizes;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Environment;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.expression.cast.JavaValues;
import dev.tarn.internal.vector.operator.spill.RowBytes;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.runtime.Execution;
import dev.tarn.internal.vector.runtime.Query;
import dev.tarn.internal.vector.runtime.distributed.Fragment;
import dev.tarn.internal.vector.runtime.distributed.Fragmenter;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Plans a query, and cuts it into fragments. */
public final class Distributor {
    public static final int MOST_TASKS = 10_000;

    /** Such rows travel within a stage, to each of its tasks. */
    private static final int MOST_ENCLOSED_BYTES = 64 << 20;

    private Distributor() {}

    public static List<Fragment> plan(Client client, String sql, List<@Nullable Object> parameters, int tasks) {
        if (tasks < 1 || tasks > MOST_TASKS) {
            throw new TarnException(ErrorKind.MISUSE, "A stage has 1 to 10,000 tasks, not %d.".formatted(tasks));
        }
        List<Fragment> fragments = new ArrayList<>();
        client.begin(sql, cursor -> {}, context -> {
                    Query query = plan(context, sql, parameters);
                    query.tables().forEach(table -> checkReachable(table, client));
                    context.admit(GroupSettings.QUERIES, true);
                    try (Arena scratch = context.budget().newArena()) {
                        fragments.addAll(Fragmenter.cut(query, tasks, scan -> read(scan, query, context), scratch));
                    }
                })
                .close();
        return fragments;
    }

    private static Query plan(StatementContext context, String sql, List<@Nullable Object> parameters) {
        Environment environment = context.environment();
        List<Expr.Literal> values = parameters.stream().map(JavaValues::literal).toList();
        if (!(context.planToRun(sql, values, context.catalog(), environment.now())
                instanceof Statement.Select select)) {
            throw new TarnException(ErrorKind.INVALID_STATEMENT, "Only a query can be distributed.");
        }
        context.cursor().planned();
        BoundPlan rows = select.rows();
        return new Query(
                rows.plan(),
                rows.tables(),
                rows.parameters(),
                environment,
                context.settings().shortcuts());
    }

    /** An attached catalog's options may hold its keys, so they are not passed on. */
    private static void checkReachable(Table table, Client client) {
        String[] names = table.name().split("\\.", -1);
        if (table instanceof LakeTable && names.length > 2 && client.isAttached(names[0])) {
            throw new TarnException(
                    ErrorKind.UNSUPPORTED,
                    "A distributed query cannot read %s, which is in an attached catalog. Open that catalog's warehouse instead."
                            .formatted(table.name()));
        }
    }

    private static Bytes read(Plan scan, Query query, StatementContext context) {
        ByteArrayOutputStream rows = new ByteArrayOutputStream();
        Query part = new Query(scan, query.tables(), query.parameters(), query.environment(), query.shortcuts());
        try (Arena scratch = context.budget().newArena()) {
            context.cursor().consumeUnprofiled(Execution.start(part, context.budget(), context.workers()), batch -> {
                RowBytes.write(batch, Field.types(scan.fields()), scratch, rows);
                if (rows.size() > MOST_ENCLOSED_BYTES) {
                    throw new TarnException(
                            ErrorKind.UNSUPPORTED,
                            "A distributed query cannot read more than %s of %s, which is no table of the warehouse. Load it into one."
                                    .formatted(
                                            ByteSizes.format(MOST_ENCLOSED_BYTES),
                                            query.tables()
                                                    .get(((Plan.TableScan) scan).table())
                                                    .name()));
                }
            });
        }
        return new Bytes(rows.toByteArray());
    }
}
