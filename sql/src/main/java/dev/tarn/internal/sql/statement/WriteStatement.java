package dev.tarn.internal.sql.statement;

import dev.tarn.internal.sql.algebra.Expressions;
import dev.tarn.internal.sql.algebra.Plans;
import dev.tarn.internal.sql.catalog.TableName;
import dev.tarn.internal.vector.data.type.Field;
import dev.tarn.internal.vector.expression.Expr;
import dev.tarn.internal.vector.plan.Plan;
import dev.tarn.internal.vector.plan.SortKey;
import dev.tarn.internal.vector.table.Table;
import dev.tarn.internal.vector.table.change.Alteration;
import dev.tarn.internal.vector.table.change.RowAction;
import dev.tarn.internal.vector.table.lake.LakeTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A planned statement that changes or removes a table. */
public sealed interface WriteStatement {
    /** Returns the words that name the statement in a message. */
    String verb();

    /** A statement on a table as it was pinned. If another writer gets in its way, it is planned and run again. */
    sealed interface OnTable extends WriteStatement {
        LakeTable table();

        /** Unwraps a statement that is known to be one. */
        static OnTable of(Statement planned) {
            return (OnTable) ((Statement.Write) planned).statement();
        }
    }

    /**
     * The values of a {@code PARTITION (…)}.
     *
     * @param values by partition key, each of its key's type and reading no column
     */
    record Partition(Map<String, Expr> values) {}

    /**
     * INSERT INTO or INSERT OVERWRITE.
     *
     * @param rows has the table's columns and types, in its order; NOT NULL is for the writer to enforce
     * @param overwritten null unless rows are to be replaced
     */
    record Insert(LakeTable table, BoundPlan rows, @Nullable Partition overwritten) implements OnTable {
        @Override
        public String verb() {
            return overwritten == null ? "INSERT" : "INSERT OVERWRITE";
        }
    }

    /**
     * UPDATE, DELETE or MERGE.
     *
     * @param table from {@code asTarget}
     * @param changes as {@link RowAction} lays them out; two changes to the row of one primary key are neighbours
     */
    record Change(String verb, LakeTable table, Set<RowAction> actions, BoundPlan changes) implements OnTable {
        /** Returns this DELETE followed, in the same commit, by the INSERT of rows that have the target's columns. */
        public Change andInserting(Table rows) {
            List<Field> layout = changes.plan().fields();
            Plan scan = Plans.scan(rows, changes.tables().size());
            List<Expr> added = new ArrayList<>(List.of(Expressions.bigint(RowAction.INSERT.code())));
            added.addAll(Plans.columns(scan));
            layout.stream()
                    .skip(added.size())
                    .map(field -> Expressions.nullOf(field.type()))
                    .toList()
                    .forEach(added::add);
            Plan both = new Plan.UnionAll(List.of(changes.plan(), new Plan.Project(scan, added, layout)), layout);
            // Of two records for one key, the later wins.
            Plan ordered = table.schema().primaryKeys().isEmpty()
                    ? both
                    : new Plan.Sort(both, List.of(new SortKey(0, true, false)));
            List<Table> tables =
                    Stream.concat(changes.tables().stream(), Stream.of(rows)).toList();
            return new Change(
                    "MERGE",
                    table,
                    Set.of(RowAction.DELETE, RowAction.INSERT),
                    new BoundPlan(ordered, tables, changes.parameters()));
        }
    }

    /** TRUNCATE, with a plan that has a row for each row to be removed. */
    record Truncate(LakeTable table, Partition partition, BoundPlan rows) implements OnTable {
        @Override
        public String verb() {
            return "TRUNCATE";
        }
    }

    /** ALTER TABLE of columns or options. */
    record AlterTable(LakeTable table, List<Alteration> alterations) implements OnTable {
        @Override
        public String verb() {
            return "ALTER TABLE";
        }
    }

    /**
     * CREATE, DROP or BUILD INDEX, or an ALTER TABLE of indexes.
     *
     * @param alterations none if the table has the indexes that are asked for
     * @param built the indexes that are then given the files they lack
     */
    record ChangeIndexes(String verb, LakeTable table, List<Alteration> alterations, List<String> built)
            implements OnTable {}

    /** A DROP INDEX IF EXISTS that names no table, and finds none. */
    record NoSuchIndex() implements WriteStatement {
        @Override
        public String verb() {
            return "DROP INDEX";
        }
    }

    /** ALTER TABLE … DROP PARTITION. */
    record DropPartitions(LakeTable table, List<Partition> partitions, boolean ifExists) implements OnTable {
        @Override
        public String verb() {
            return "ALTER TABLE";
        }
    }

    /** A call of one of Paimon's procedures. */
    sealed interface Call extends OnTable {
        @Override
        default String verb() {
            return "CALL";
        }
    }

    /** {@code sys.create_tag}, of the latest snapshot unless one is given. */
    record CreateTag(
            LakeTable table,
            String tag,
            @Nullable Long snapshot,
            @Nullable String timeRetained) implements Call {}

    /** {@code sys.delete_tag}. */
    record DeleteTag(LakeTable table, String tag) implements Call {}

    /** {@code sys.rollback_to} a tag. */
    record RollbackToTag(LakeTable table, String tag) implements Call {}

    /** {@code sys.rollback_to} a snapshot. */
    record RollbackToSnapshot(LakeTable table, long snapshot) implements Call {}

    /** {@code sys.compact}. */
    record Compact(LakeTable table, List<Partition> partitions, boolean full) implements Call {}

    /** A procedure that tidies a table up, and need not wait for its writers. */
    sealed interface Maintenance extends Call {}

    /** {@code sys.expire_snapshots}. What is null is left to the table's options. {@code olderThan} is a zoned timestamp. */
    record ExpireSnapshots(
            LakeTable table,
            @Nullable Long retainMax,
            @Nullable Long retainMin,
            @Nullable Expr olderThan,
            @Nullable Long maxDeletes)
            implements Maintenance {}

    /** {@code sys.expire_partitions}, with its arguments as the table options that they stand in for. */
    record ExpirePartitions(LakeTable table, Map<String, String> options) implements Maintenance {}

    /** {@code sys.remove_orphan_files}. */
    record RemoveOrphans(LakeTable table, @Nullable Expr olderThan, boolean dryRun) implements Maintenance {}

    /** {@code sys.purge}. {@code maxWait} is a duration as a setting has it. */
    record Purge(
            LakeTable table,
            @Nullable String maxWait,
            @Nullable Expr olderThan,
            boolean ignoreReplicas) implements Maintenance {}

    /** {@code sys.reset_consumer}. */
    record ResetConsumer(
            LakeTable table, String consumer, @Nullable Long nextSnapshot) implements Maintenance {}

    /** {@code sys.maintain}. */
    record Maintain(LakeTable table, boolean enabled) implements Maintenance {}

    /** ALTER TABLE … RENAME TO. */
    record RenameTable(TableName table, TableName newName) implements WriteStatement {
        @Override
        public String verb() {
            return "ALTER TABLE";
        }
    }

    /** DROP TABLE. The table has not been looked up, so that one which cannot be read can still be dropped. */
    record DropTable(TableName table, boolean ifExists) implements WriteStatement {
        @Override
        public String verb() {
            return "DROP TABLE";
        }
    }

    /** DROP DATABASE. The database has not been looked up. */
    record DropDatabase(String database, boolean ifExists, boolean cascade) implements WriteStatement {
        @Override
        public String verb() {
            return "DROP DATABASE";
        }
    }
}
