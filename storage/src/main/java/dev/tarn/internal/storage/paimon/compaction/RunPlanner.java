package dev.tarn.internal.storage.paimon.compaction;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.paimon.merge.StoredRecords;
import dev.tarn.internal.storage.paimon.table.StoredFile;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.compact.CompactUnit;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.io.RecordLevelExpire;
import org.apache.paimon.schema.TableSchema;
import org.apache.paimon.table.FileStoreTable;
import org.jspecify.annotations.Nullable;

/**
 * Turns the runs chosen in a primary-key table's buckets into rewrites. For one thread.
 *
 * <p>Files that overlap are merged, together with their small neighbours. A large file that overlaps nothing is upgraded: it
 * moves to the output level as it is.
 */
final class RunPlanner {
    private final TableSchema schema;
    private final CoreOptions options;
    private final Comparator<InternalRow> keyOrder;
    private final @Nullable RecordLevelExpire expiry;
    private final Goal goal;

    RunPlanner(FileStoreTable table, Goal goal) {
        this.schema = table.schema();
        this.options = table.coreOptions();
        this.keyOrder = MergeTree.keyOrderOf(table);
        this.expiry = RecordLevelExpire.create(options, schema, table.schemaManager());
        this.goal = goal;
    }

    List<RunRewrite> plan(Bucket bucket, List<StoredFile> files) {
        MergeTree tree = new MergeTree(
                options, keyOrder, files.stream().map(StoredFile::meta).toList());
        Optional<CompactUnit> unit = goal.fully() ? Optional.of(tree.everything()) : tree.due();
        return unit.map(chosen -> new Unit(bucket, files, tree, chosen).plan()).orElse(List.of());
    }

    private final class Unit {
        private final Bucket bucket;
        private final Map<String, StoredFile> byName;
        private final MergeTree tree;
        private final List<DataFileMeta> chosen;
        private final int level;
        private final List<RunRewrite> rewrites = new ArrayList<>();

        Unit(Bucket bucket, List<StoredFile> files, MergeTree tree, CompactUnit unit) {
            this.bucket = bucket;
            this.byName =
                    files.stream().collect(Collectors.toMap(file -> file.meta().fileName(), file -> file));
            this.tree = tree;
            this.chosen = unit.files();
            this.level = unit.outputLevel();
        }

        List<RunRewrite> plan() {
            // One write or merge has cut these as it saw fit, however small they are.
            boolean oneRun = MergeTree.byOrigin(chosen).size() == 1;
            List<DataFileMeta> gathered = new ArrayList<>();
            for (List<DataFileMeta> section : tree.sections(chosen)) {
                if (section.size() == 1 && (oneRun || section.get(0).fileSize() >= options.compactionFileSize(true))) {
                    add(gathered);
                    gathered = new ArrayList<>();
                    add(section);
                } else {
                    gathered.addAll(section);
                }
            }
            add(gathered);
            return rewrites;
        }

        private void add(List<DataFileMeta> files) {
            List<DataFileMeta> fresh =
                    files.stream().filter(file -> file.level() == 0).toList();
            List<DataFileMeta> older =
                    StoredRecords.looksUp(schema, level) ? tree.overlapping(fresh, level) : List.of();
            boolean copies = files.size() > 1 || files.stream().anyMatch(file -> needsCopy(file, !older.isEmpty()));
            if (copies || files.stream().anyMatch(file -> file.level() != level)) {
                RunRewrite.Output output = new RunRewrite.Output(
                        level,
                        copies,
                        logsChanges(fresh),
                        level > 0 && (tree.endsAt(level) || options.deletionVectorsEnabled()));
                rewrites.add(new RunRewrite(bucket, runsOf(files), runsOf(older), output));
            }
        }

        /** Returns whether a file that overlaps no other of the unit must be written anew all the same. */
        private boolean needsCopy(DataFileMeta file, boolean overlapsOlder) {
            // Old versions of Paimon did not count them.
            boolean hasDeletes = file.deleteRowCount().orElse(1L) > 0;
            boolean isWholeValue = options.mergeEngine() == CoreOptions.MergeEngine.DEDUPLICATE
                    && (options.sequenceField().isEmpty() || !overlapsOlder);
            return goal.forces(file)
                    || options.forceRewriteAllFiles()
                    || (expiry != null && expiry.isExpireFile(file))
                    || (hasDeletes && (level == tree.topLevel() || options.deletionVectorsEnabled()))
                    || (goal.fully() && stored(file).deletions() != null)
                    // With lookups, a record above level 0 holds its key's whole value.
                    || (file.level() == 0
                            && level < tree.topLevel()
                            && StoredRecords.looksUp(schema, level)
                            && !isWholeValue);
        }

        private boolean logsChanges(List<DataFileMeta> fresh) {
            return switch (options.changelogProducer()) {
                case NONE, INPUT -> false;
                case LOOKUP -> !fresh.isEmpty();
                case FULL_COMPACTION -> level == tree.topLevel();
            };
        }

        private List<List<StoredFile>> runsOf(List<DataFileMeta> files) {
            return tree.runs(files).stream()
                    .map(run -> run.stream().map(this::stored).toList())
                    .toList();
        }

        private StoredFile stored(DataFileMeta file) {
            return requireNonNull(byName.get(file.fileName()));
        }
    }
}
