package dev.tarn.internal.statement;

import dev.tarn.internal.catalog.Catalogs;
import dev.tarn.internal.job.Jobs;
import dev.tarn.internal.settings.Confinement;
import dev.tarn.internal.settings.Settings;
import dev.tarn.internal.sql.statement.Analysis;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.storage.files.export.Exports;
import dev.tarn.internal.storage.io.resolve.FileStores;
import dev.tarn.internal.storage.io.resolve.StatementFiles;
import dev.tarn.internal.vector.table.change.TableWrite;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hands a statement that changes something to whoever runs its kind. */
public record ChangeRunner(
        WriteExecutor writes, TableRunner tables, ReplicationRunner replication, Jobs jobs, FileStores stores) {

    /**
     * Carries out a statement that its workload group has admitted.
     *
     * @param planning plans the same statement again, on the tables as they are by then
     */
    public void run(StatementContext context, Statement statement, Supplier<Statement> planning) {
        try {
            dispatch(context, statement, planning);
        } finally {
            context.staleTables().forget();
        }
    }

    private void dispatch(StatementContext context, Statement statement, Supplier<Statement> planning) {
        Catalogs catalogs = context.catalogs();
        Confinement confinement = context.settings().confinement();
        if (statement instanceof Statement.Write write) {
            tables.change(context, write.statement(), planning);
        } else if (statement instanceof Statement.CreateTable create) {
            tables.create(context, create, planning);
        } else if (statement instanceof Statement.OnTemporary temporary) {
            new TemporaryRunner(context).run(temporary.statement(), planning);
        } else if (statement instanceof Statement.Replicate replicate) {
            replication.run(context, replicate);
        } else if (statement instanceof Statement.CreateDatabase create) {
            context.checkWritable("CREATE DATABASE");
            Catalogs.Place place = catalogs.find(create.database());
            place.catalog().createDatabase(place.database(), create.ifNotExists());
        } else if (statement instanceof Statement.CreateCatalog create) {
            catalogs.own().checkReach(create.properties(), confinement::checkWarehouse);
            catalogs.attach(create.name(), create.properties(), create.ifNotExists());
        } else if (statement instanceof Statement.DropCatalog drop) {
            catalogs.detach(drop.name(), drop.ifExists());
        } else if (statement instanceof Statement.OnView view) {
            new ViewRunner(context).change(view.statement());
        } else if (statement instanceof Statement.OnMaterializedView view) {
            new MaterializedViewRunner(context, writes).change(view.statement());
        } else if (statement instanceof Statement.OnJob job) {
            context.checkWritable("Changing a job");
            confinement.checkJobs();
            jobs.editor(
                            context.session().database(),
                            context.settings().timeZone(),
                            context.cursor()::checkNotCancelled)
                    .apply(job.statement());
        } else if (statement instanceof Statement.Analyze analyze) {
            analyze(context, analyze);
        } else if (statement instanceof Statement.Copy copy) {
            export(context, copy);
        } else {
            throw unknown(statement);
        }
    }

    static IllegalStateException unknown(Object statement) {
        return new IllegalStateException("no way to run " + statement.getClass().getSimpleName());
    }

    private static void analyze(StatementContext context, Statement.Analyze analyze) {
        context.checkWritable("ANALYZE TABLE");
        List<@Nullable Object> result =
                context.cursor().collect(context.start(analyze.rows())).get(0);
        Analysis analysis = analyze.analysis();
        LakeTable table = (LakeTable) analyze.rows().tables().get(0);
        table.maintainable().writeStatistics(analysis.rows(result), analysis.statistics(result));
    }

    private void export(StatementContext context, Statement.Copy copy) {
        context.checkWritable("COPY");
        Settings settings = context.settings();
        StatementFiles files = new StatementFiles(stores, settings.confinement().places());
        TableWrite export = new Exports(files, settings.timeZone(), context.writeContext())
                .begin(copy.path(), copy.options(), copy.rows().plan().fields(), copy.partitionBy());
        writes.run(context, export, copy.rows(), Checkpoint.NONE);
    }
}
