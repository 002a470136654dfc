package dev.tarn.internal.statement;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.tarn.error.ErrorKind;
import dev.tarn.error.TarnException;
import dev.tarn.internal.catalog.Catalogs;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.sql.statement.Statement;
import dev.tarn.internal.sql.statement.WriteStatement;
import dev.tarn.internal.vector.data.type.Bytes;
import dev.tarn.internal.vector.data.type.Type;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.table.change.PartitionSpec;
import dev.tarn.internal.vector.table.change.TableWrite;
import dev.tarn.internal.vector.table.lake.LakeTable;
import dev.tarn.internal.workload.ConflictRetry;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Carries out the statements that create, change or remove a table. */
public record TableRunner(WriteExecutor writes, MaintenanceRunner maintenance) {

    /** @param planning plans the same statement again, on the tables as they are by then */
    void create(StatementContext context, Statement.CreateTable create, Supplier<Statement> planning) {
        context.checkWritable("CREATE TABLE");
        if (create.replacing() == null) {
            createNew(context, create);
            return;
        }
        Supplier<Statement.CreateTable> again = () -> (Statement.CreateTable) planning.get();
        LakeTable old = requireNonNull(create.replacing()).old();
        if (old == null) {
            ConflictRetry.redo(
                    create, each -> createOrReplace(context, each), again, context.cursor()::checkNotCancelled);
        } else {
            writes.change(context, old, create, again, each -> createOrReplace(context, each));
            old.maintainable().indexes().removeDropped();
        }
    }

    private void createOrReplace(StatementContext context, Statement.CreateTable create) {
        Statement.Replacing replacing = requireNonNull(create.replacing());
        LakeTable old = replacing.old();
        if (old != null) {
            TableWrite write = old.writable()
                    .beginReplaceTable(create.schema(), create.comment(), replacing.readsOld(), context.writeContext());
            writes.run(context, write, create.rows(), Checkpoint.NONE);
            return;
        }
        try {
            createNew(context, create);
        } catch (TarnException e) {
            if (e.kind() == ErrorKind.ALREADY_EXISTS
                    && context.catalogs().pin(create.table()).isPresent()) {
                throw new TarnException(
                        ErrorKind.CONFLICT, "Another statement has just created table " + create.table(), e);
            }
            throw e;
        }
    }

    private void createNew(StatementContext context, Statement.CreateTable create) {
        TableName name = create.table();
        Catalogs.Place place = context.catalogs().find(name.database());
        if (create.rows() == null) {
            place.catalog()
                    .createTable(
                            place.database(),
                            name.table(),
                            create.schema(),
                            create.comment(),
                            create.ifNotExists(),
                            context.writeContext());
        } else if (create.ifNotExists() && context.catalogs().pin(name).isPresent()) {
            context.cursor().wrote(0);
        } else {
            TableWrite write = place.catalog()
                    .beginCreate(
                            place.database(), name.table(), create.schema(), create.comment(), context.writeContext());
            writes.run(context, write, create.rows(), Checkpoint.NONE);
            WriteExecutor.index(
                    context,
                    () -> context.catalogs()
                            .pin(name)
                            .orElseThrow(
                                    () -> new TarnException(ErrorKind.NOT_FOUND, "It has been dropped or renamed.")));
        }
    }

    /** @param planning plans the same statement again, on the tables as they are by then */
    void change(StatementContext context, WriteStatement statement, Supplier<Statement> planning) {
        Supplier<WriteStatement.OnTable> again = () -> WriteStatement.OnTable.of(planning.get());
        if (statement instanceof WriteStatement.Insert || statement instanceof WriteStatement.Change) {
            writes.write(context, (WriteStatement.OnTable) statement, again, Checkpoint.NONE);
        } else if (statement instanceof WriteStatement.ChangeIndexes
                || statement instanceof WriteStatement.NoSuchIndex) {
            new IndexRunner(context, writes).change(statement, planning);
        } else if (statement instanceof WriteStatement.OnTable first) {
            writes.change(context, first, again, each -> attempt(context, each));
        } else {
            changeCatalog(context, statement);
        }
    }

    private static void changeCatalog(StatementContext context, WriteStatement statement) {
        context.checkWritable(statement.verb());
        if (statement instanceof WriteStatement.RenameTable rename) {
            rename(context.catalogs(), rename.table(), rename.newName());
        } else if (statement instanceof WriteStatement.DropTable drop) {
            Catalogs.Place place = context.catalogs().find(drop.table().database());
            place.catalog().dropTable(place.database(), drop.table().table(), drop.ifExists());
        } else if (statement instanceof WriteStatement.DropDatabase drop) {
            Catalogs.Place place = context.catalogs().find(drop.database());
            place.catalog().dropDatabase(place.database(), drop.ifExists(), drop.cascade());
        } else {
            throw ChangeRunner.unknown(statement);
        }
    }

    private static void rename(Catalogs catalogs, TableName table, TableName newName) {
        Catalogs.Place from = catalogs.find(table.database());
        Catalogs.Place to = catalogs.find(newName.database());
        if (!from.catalog().equals(to.catalog())) {
            throw new TarnException(
                    ErrorKind.INVALID_STATEMENT,
                    "A table cannot move to another catalog. Copy it with CREATE TABLE … AS SELECT.");
        }
        from.catalog().renameTable(from.database(), table.table(), to.database(), newName.table());
    }

    private void attempt(StatementContext context, WriteStatement.OnTable statement) {
        LakeTable table = statement.table();
        if (statement instanceof WriteStatement.Truncate truncate) {
            long rows = context.cursor().consume(context.start(truncate.rows()), counted -> {});
            truncate(context, table, List.of(truncate.partition()));
            context.cursor().wrote(rows);
        } else if (statement instanceof WriteStatement.AlterTable alter) {
            table.writable().alter(alter.alterations());
            table.maintainable().indexes().removeDropped();
        } else if (statement instanceof WriteStatement.DropPartitions drop) {
            dropPartitions(context, drop);
        } else if (statement instanceof WriteStatement.Maintenance call) {
            maintenance.run(context, call);
        } else if (statement instanceof WriteStatement.Compact compact) {
            table.maintainable()
                    .compact(
                            compact.partitions().stream().map(context::evaluate).toList(),
                            compact.full(),
                            context.writeContext());
        } else if (statement instanceof WriteStatement.CreateTag create) {
            table.versioned().createTag(create.tag(), create.snapshot(), create.timeRetained());
        } else if (statement instanceof WriteStatement.DeleteTag delete) {
            table.versioned().deleteTag(delete.tag());
        } else if (statement instanceof WriteStatement.RollbackToTag rollback) {
            table.versioned().rollbackTo(rollback.tag());
        } else if (statement instanceof WriteStatement.RollbackToSnapshot rollback) {
            table.versioned().rollbackTo(rollback.snapshot());
        } else {
            throw ChangeRunner.unknown(statement);
        }
    }

    private void dropPartitions(StatementContext context, WriteStatement.DropPartitions drop) {
        for (WriteStatement.Partition partition : drop.partitions()) {
            if (!drop.ifExists() && !drop.table().writable().hasPartition(context.evaluate(partition))) {
                throw new TarnException(
                        ErrorKind.NOT_FOUND,
                        "Table %s has no partition (%s).".formatted(drop.table().name(), describe(context, partition)));
            }
        }
        truncate(context, drop.table(), drop.partitions());
    }

    private void truncate(StatementContext context, LakeTable table, List<WriteStatement.Partition> partitions) {
        List<PartitionSpec> specs = partitions.stream().map(context::evaluate).toList();
        writes.run(context, table.writable().beginTruncate(specs, context.writeContext()), null, Checkpoint.NONE);
    }

    private static String describe(StatementContext context, WriteStatement.Partition partition) {
        return partition.values().entrySet().stream()
                .map(entry -> {
                    Object text = context.evaluate(new Expr.Cast(entry.getValue(), Type.Scalar.VARCHAR, false));
                    return entry.getKey() + " = "
                            + (text instanceof Bytes bytes ? new String(bytes.array(), UTF_8) : "NULL");
                })
                .collect(Collectors.joining(", "));
    }
}
