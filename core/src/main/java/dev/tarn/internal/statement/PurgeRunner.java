package dev.tarn.internal.statement;

import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.storage.catalog.Warehouse;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.lake.LakeTable;
import dev.tarn.internal.vector.table.lake.Purge;
import dev.tarn.internal.vector.table.snapshot.SnapshotLeases;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Carries out {@code CALL sys.purge} on a table and on the materialized views over it. None of them loses its history
 * until nothing is in the way of any.
 *
 * @param clearCaches makes the engine forget all that it has read
 */
public record PurgeRunner(WriteExecutor writes, SnapshotLeases leases, Runnable clearCaches) {
    private static final List<Field> REPORT = List.of(
            new Field("table_name", Type.Scalar.VARCHAR),
            new Field("files_rewritten", Type.Scalar.BIGINT),
            new Field("expired_snapshots", Type.Scalar.BIGINT),
            new Field("files_removed", Type.Scalar.BIGINT),
            new Field("bytes_removed", Type.Scalar.BIGINT));

    /** @param view null for the table that was named */
    private record Target(LakeTable table, @Nullable TableName view, Purge purge) {}

    void run(StatementContext context, LakeTable table, Purge.Options options) {
        DependentViews views = new DependentViews(context, table);
        // The statement's own leases would be in its way.
        context.pins().close();
        List<Target> targets = new ArrayList<>();
        targets.add(new Target(table, null, table.maintainable().purge(options, leases, context.writeContext())));
        for (DependentViews.Dependent each : views.inOrder()) {
            targets.add(new Target(
                    each.view(),
                    each.name(),
                    each.view().maintainable().purge(options, leases, context.writeContext())));
        }

        List<String> obstacles = new ArrayList<>(views.obstacles());
        targets.forEach(target -> obstacles.addAll(named(target, target.purge().check())));
        failOn(table, obstacles);
        Map<Target, Lookups> refreshed = new LinkedHashMap<>();
        for (Target target : targets) {
            if (target.view() != null) {
                refreshed.put(target, new MaterializedViewRunner(context, writes).refresh(target.view()));
            }
            writes.change(
                    context, target.table(), target::purge, purge -> failOn(table, named(target, purge.rewrite())));
        }
        // Sessions with a max_staleness would go on pinning the old snapshots.
        context.staleTables().forget();
        targets.forEach(target -> obstacles.addAll(named(target, target.purge().await())));
        failOn(table, obstacles);

        List<List<Object>> report = targets.stream().map(PurgeRunner::remove).toList();
        // What the views had from any other tables has gone with their history.
        refreshed.forEach((view, read) -> view.table().maintainable().lineage().keepSources(read.sources()));
        String database = table.name().substring(0, table.name().lastIndexOf('.'));
        if (context.catalogs().find(database).catalog() instanceof Warehouse warehouse) {
            warehouse.removeLeftovers();
        }
        clearCaches.run();
        context.stream(ConstantPlans.of(REPORT, report));
    }

    private static List<Object> remove(Target target) {
        Purge.Summary done = target.purge().remove();
        return List.of(
                target.table().name(),
                done.filesRewritten(),
                done.snapshotsExpired(),
                done.filesRemoved(),
                done.bytesRemoved());
    }

    private static List<String> named(Target target, List<String> obstacles) {
        String place = target.view() == null
                ? ""
                : "In materialized view %s: ".formatted(target.table().name());
        return obstacles.stream().map(place::concat).toList();
    }

    private static void failOn(LakeTable table, List<String> obstacles) {
        if (!obstacles.isEmpty()) {
            throw Purge.refusal(table.name(), obstacles);
        }
    }
}
