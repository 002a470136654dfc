package dev.tarn.internal.statement;

import dev.tarn.internal.catalog.Catalogs;
import dev.tarn.internal.catalog.Metadata;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.statement.BoundPlan;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.storage.catalog.Warehouse;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.table.lake.LakeTable;
import dev.tarn.internal.vector.table.snapshot.SnapshotLeases;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Carries out {@code CALL sys.replicate}, one table after another. */
public record ReplicationRunner(Metadata metadata, SnapshotLeases leases, Executor remoteIo) {
    private static final String ALL = "*";
    private static final List<Field> REPORT = List.of(
            new Field("table_name", Type.Scalar.VARCHAR),
            new Field("snapshot_id", Type.Scalar.BIGINT),
            new Field("files_copied", Type.Scalar.BIGINT),
            new Field("bytes_copied", Type.Scalar.BIGINT));

    void run(StatementContext context, Statement.Replicate call) {
        context.checkWritable("CALL sys.replicate");
        context.settings()
                .confinement()
                .checkWarehouse(call.target(), call.s3Endpoint() == null ? List.of() : List.of("s3_endpoint"));
        Warehouse target = context.catalogs().own().openBeside(call.target(), call.s3Endpoint());
        context.stream(new Round(context.catalogs(), target, context.cursor()::checkNotCancelled).copy(call.tables()));
    }

    /** One call, with the lines of its report so far. */
    private final class Round {

        private final Catalogs catalogs;
        private final Warehouse target;
        private final Runnable checkCancelled;
        private final List<List<@Nullable Object>> report = new ArrayList<>();

        Round(Catalogs catalogs, Warehouse target, Runnable checkCancelled) {
            this.catalogs = catalogs;
            this.target = target;
            this.checkCancelled = checkCancelled;
        }

        BoundPlan copy(List<TableName> tables) {
            for (TableName name : tables) {
                if (name.database().equals(ALL)) {
                    catalogs.find(Warehouse.DEFAULT_DATABASE).databases().forEach(this::copyDatabase);
                } else if (name.table().equals(ALL)) {
                    copyDatabase(name.database());
                } else {
                    LakeTable table = metadata.pin(name);
                    Catalogs.Place place = catalogs.find(name.database());
                    copyTable(place, table.name().substring(place.spelled().length() + 1));
                }
            }
            return ConstantPlans.of(REPORT, report);
        }

        private void copyDatabase(String database) {
            Catalogs.Place place = catalogs.find(database);
            place.tables().forEach(table -> copyTable(place, table));
            String copy = databaseFor(place);
            for (String name : place.viewNames()) {
                place.views()
                        .flatMap(views -> views.find(place.database(), name))
                        .ifPresent(view -> target.views().replicate(copy, view));
            }
        }

        private String databaseFor(Catalogs.Place place) {
            target.createDatabase(place.catalog().database(place.database()), true);
            return target.database(place.database());
        }

        private void copyTable(Catalogs.Place place, String table) {
            TableName name = new TableName(place.spelled(), table);
            try (SnapshotLeases.Holder holder = leases.newHolder("sys.replicate")) {
                Warehouse.Copied copied = target.replicate(
                        () -> holder.pin(() -> Optional.of(metadata.pin(name))).orElseThrow(),
                        databaseFor(place),
                        table,
                        remoteIo,
                        checkCancelled);
                report.add(Arrays.<@Nullable Object>asList(
                        copied.table(), copied.snapshot(), copied.files(), copied.bytes()));
            }
        }
    }
}
