package dev.tarn.internal.storage.paimon.compaction;

import dev.tarn.internal.storage.paimon.deletion.DeletionRange;
import dev.tarn.internal.storage.paimon.table.StoredFile;
import dev.tarn.internal.storage.paimon.transaction.Bucket;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.paimon.CoreOptions;
import org.apache.paimon.manifest.FileSource;
import org.roaringbitmap.RoaringBitmap;

/** Chooses which files of a log table's buckets are worth merging. For one thread. */
final class MergeGroups {
    /** A file joins a minor compaction only if that makes it so many times larger, which bounds how often a row is rewritten. */
    private static final int GROWTH = 4;

    /** A group is sorted as a whole, so it holds no more than this many files' worth. */
    private static final int FILES_OUT = 4;

    private final CoreOptions options;
    private final FileOrder order;
    private final Goal goal;
    private final boolean keepsOrder;

    MergeGroups(CoreOptions options, FileOrder order, Goal goal) {
        this.options = options;
        this.order = order;
        this.goal = goal;
        this.keepsOrder = options.bucket() > 0 && options.bucketAppendOrdered();
    }

    List<LogRewrite> plan(Bucket bucket, List<StoredFile> files) {
        boolean choosesFreely = goal.forced().isEmpty();
        List<List<StoredFile>> groups = new ArrayList<>(choosesFreely ? groupsOf(files) : List.of());
        Set<String> taken = groups.stream()
                .flatMap(List::stream)
                .map(file -> file.meta().fileName())
                .collect(Collectors.toSet());
        for (StoredFile file : files) {
            if (goal.forces(file.meta())
                    || (choosesFreely
                            && needsCopy(file)
                            && !taken.contains(file.meta().fileName()))) {
                groups.add(List.of(file));
            }
        }
        return groups.stream()
                .map(group -> new LogRewrite(bucket, group, new RoaringBitmap(), FileSource.COMPACT, order))
                .toList();
    }

    /**
     * Returns groups, each in the order in which to read it. Where the table keeps rows in their order of arrival, a group
     * has only neighbours.
     */
    private List<List<StoredFile>> groupsOf(List<StoredFile> bucket) {
        Comparator<StoredFile> reading = keepsOrder || goal.fully()
                ? Comparator.comparingLong(file -> file.meta().minSequenceNumber())
                : Comparator.comparingLong(file -> -size(file));
        List<List<StoredFile>> runs = new ArrayList<>();
        List<StoredFile> run = new ArrayList<>();
        long bytes = 0;
        for (StoredFile file : bucket.stream().sorted(reading).toList()) {
            boolean wanted = size(file) < options.compactionFileSize(false) || (goal.fully() && needsCopy(file));
            if (wanted) {
                run.add(file);
                bytes += size(file);
            }
            if (wanted ? bytes / FILES_OUT >= options.targetFileSize(false) : keepsOrder) {
                runs.add(run);
                run = new ArrayList<>();
                bytes = 0;
            }
        }
        runs.add(run);
        return goal.fully()
                ? runs.stream().filter(files -> files.size() > 1).toList()
                : runs.stream()
                        .map(MergeGroups::withoutLargeHead)
                        .filter(files -> files.size() >= Math.max(2, options.compactionMinFileNum()))
                        .toList();
    }

    /** Returns whether a file is worth rewriting even alone. Another engine may have deleted rows from it by a deletion vector. */
    private boolean needsCopy(StoredFile file) {
        DeletionRange deleted = file.deletions();
        if (goal.fully()) {
            return deleted != null || order.isLacking(file.meta()) || options.forceRewriteAllFiles();
        }
        return deleted != null
                && (deleted.cardinality() == null
                        || deleted.cardinality() > file.meta().rowCount() * options.compactionDeleteRatioThreshold());
    }

    private static List<StoredFile> withoutLargeHead(List<StoredFile> run) {
        long bytes = run.stream().mapToLong(MergeGroups::size).sum();
        int first = 0;
        while (first < run.size() && size(run.get(first)) * GROWTH > bytes) {
            bytes -= size(run.get(first++));
        }
        return run.subList(first, run.size());
    }

    private static long size(StoredFile file) {
        return file.meta().fileSize();
    }
}
