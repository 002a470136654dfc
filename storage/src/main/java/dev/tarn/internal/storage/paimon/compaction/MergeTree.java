package dev.tarn.internal.storage.paimon.compaction;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.KeyValueFileStore;
import org.apache.paimon.compact.CompactUnit;
import org.apache.paimon.data.InternalRow;
import org.apache.paimon.io.DataFileMeta;
import org.apache.paimon.mergetree.LevelSortedRun;
import org.apache.paimon.mergetree.Levels;
import org.apache.paimon.mergetree.SortedRun;
import org.apache.paimon.mergetree.compact.CompactStrategy;
import org.apache.paimon.mergetree.compact.EarlyFullCompaction;
import org.apache.paimon.mergetree.compact.ForceUpLevel0Compaction;
import org.apache.paimon.mergetree.compact.IntervalPartition;
import org.apache.paimon.mergetree.compact.OffPeakHours;
import org.apache.paimon.mergetree.compact.UniversalCompaction;
import org.apache.paimon.table.FileStoreTable;

/** The levels of one bucket of a primary-key table, and which of their runs Paimon's universal compaction would merge. */
final class MergeTree {
    private final CoreOptions options;
    private final Comparator<InternalRow> keyOrder;
    private final Levels levels;

    MergeTree(CoreOptions options, Comparator<InternalRow> keyOrder, List<DataFileMeta> files) {
        this.options = options;
        this.keyOrder = keyOrder;
        this.levels = new Levels(keyOrder, files, options.numLevels());
    }

    static Comparator<InternalRow> keyOrderOf(FileStoreTable table) {
        return ((KeyValueFileStore) table.store()).newKeyComparator();
    }

    int topLevel() {
        return levels.maxLevel();
    }

    /** Returns whether nothing lies above a level, so that a deletion there has nothing left to hide. */
    boolean endsAt(int level) {
        return level >= levels.nonEmptyHighestLevel();
    }

    CompactUnit everything() {
        return CompactUnit.fromLevelRuns(topLevel(), levels.levelSortedRuns());
    }

    /** Returns the newest runs, if the table's options say that enough have gathered. */
    Optional<CompactUnit> due() {
        Long lastFullCompaction = levels.runOfLevel(topLevel()).files().stream()
                .map(DataFileMeta::creationTimeEpochMillis)
                .max(Comparator.naturalOrder())
                .orElse(null);
        UniversalCompaction universal = new UniversalCompaction(
                options.maxSizeAmplificationPercent(),
                options.sortedRunSizeRatio(),
                options.numSortedRunCompactionTrigger(),
                EarlyFullCompaction.create(options, lastFullCompaction),
                OffPeakHours.create(options));
        CompactStrategy strategy = options.needLookup() || options.compactionForceUpLevel0()
                ? new ForceUpLevel0Compaction(universal, null)
                : universal;
        return strategy.pick(levels.numberOfLevels(), sortedRuns())
                .filter(unit -> unit.files().size() > 1
                        || unit.files().stream().anyMatch(file -> file.level() != unit.outputLevel()));
    }

    /** Paimon takes each file of level 0 for a run. But a large write makes several at once, for ranges of its keys. */
    private List<LevelSortedRun> sortedRuns() {
        List<LevelSortedRun> sorted = new ArrayList<>();
        for (List<DataFileMeta> files : byOrigin(levels.allFiles())) {
            runs(files).forEach(run -> sorted.add(new LevelSortedRun(run.get(0).level(), SortedRun.fromSorted(run))));
        }
        return sorted;
    }

    /** Groups files by their level, and those of level 0 by the write that made them, keeping their order. */
    static Collection<List<DataFileMeta>> byOrigin(List<DataFileMeta> files) {
        return files.stream()
                .collect(Collectors.groupingBy(
                        file -> file.level() > 0
                                ? List.of(file.level())
                                : List.of(file.minSequenceNumber(), file.maxSequenceNumber()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values();
    }

    /** Returns files in the order of their keys, in groups whose key ranges overlap. */
    List<List<DataFileMeta>> sections(List<DataFileMeta> files) {
        List<List<DataFileMeta>> sections = new ArrayList<>();
        for (List<SortedRun> runs : new IntervalPartition(files, keyOrder).partition()) {
            sections.add(runs.stream().flatMap(run -> run.files().stream()).toList());
        }
        return sections;
    }

    /** Lines files up in as few sorted runs as they allow, each of one level. */
    List<List<DataFileMeta>> runs(List<DataFileMeta> files) {
        List<List<DataFileMeta>> runs = new ArrayList<>();
        for (List<DataFileMeta> level : files.stream()
                .collect(Collectors.groupingBy(DataFileMeta::level, TreeMap::new, Collectors.toList()))
                .values()) {
            int first = runs.size();
            for (List<SortedRun> section : new IntervalPartition(level, keyOrder).partition()) {
                for (int run = 0; run < section.size(); run++) {
                    if (first + run == runs.size()) {
                        runs.add(new ArrayList<>());
                    }
                    runs.get(first + run).addAll(section.get(run).files());
                }
            }
        }
        return runs;
    }

    /** Returns the files above a level that may share a key with some others. */
    List<DataFileMeta> overlapping(List<DataFileMeta> files, int aboveLevel) {
        return levels.allFiles().stream()
                .filter(older -> older.level() > aboveLevel)
                .filter(older -> files.stream()
                        .anyMatch(file -> keyOrder.compare(file.minKey(), older.maxKey()) <= 0
                                && keyOrder.compare(older.minKey(), file.maxKey()) <= 0))
                .toList();
    }
}
