package dev.tarn.internal.storage.paimon.table;

import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.manifest.Listing;
import dev.tarn.internal.storage.paimon.manifest.Partition;
import dev.tarn.internal.storage.paimon.manifest.Section;
import dev.tarn.internal.storage.scan.Split;
import dev.tarn.internal.storage.scan.SplitScan;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.prune.Constraint;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns the sections of the partitions kept into splits, ruling out buckets and then files. For one scan, or one wave of it. */
final class SplitPlanner {
    private final ScanRequest request;
    private final SectionSplits sectionSplits;
    private final SplitWrapper wrapper;
    private final Constraint fileConstraint;
    private final @Nullable BucketPruner buckets;
    private final Listing listing;
    private final List<Split> splits = new ArrayList<>();
    private final List<SectionedScan.Kept> kept = new ArrayList<>();
    private final Map<Integer, List<Integer>> splitsByBucket = new HashMap<>();

    /** How many buckets the files kept were hashed to; 0 for one that was not hashed as it would be today. */
    private final Set<Integer> bucketCounts = new HashSet<>();

    SplitPlanner(
            PaimonTable table,
            Listing listing,
            ScanRequest request,
            SplitWrapper wrapper,
            @Nullable BucketPruner buckets) {
        this.request = request;
        this.wrapper = wrapper;
        this.listing = listing;
        this.sectionSplits = new SectionSplits(table, listing, request);
        this.fileConstraint = request.constraintFor(Shortcut.FILE_PRUNING);
        this.buckets = buckets;
    }

    SectionedScan plan(List<Partition> partitions, List<List<Section>> sections, long firstRowId) {
        for (int i = 0; i < partitions.size(); i++) {
            add(partitions.get(i), sections.get(i));
        }
        int count = bucketCounts.size() == 1 ? bucketCounts.iterator().next() : 0;
        return new SectionedScan(
                new SplitScan(splits, request, firstRowId), listing, kept, Math.max(0, count), splitsByBucket);
    }

    private void add(Partition partition, List<Section> sections) {
        int bucketsKept = 0;
        int filesKept = 0;
        int lastBucket = Integer.MIN_VALUE;
        for (Section section : sections) {
            if (!isInWantedBucket(section)) {
                continue;
            }
            bucketsKept += section.bucket() == lastBucket ? 0 : 1;
            lastBucket = section.bucket();
            if (fileConstraint.mightMatchStats(sectionSplits.stats(partition, section))) {
                filesKept += section.files().size();
                keep(partition, section);
            }
        }
        request.metrics().add(ScanMetrics.Counter.BUCKETS_KEPT, bucketsKept);
        request.metrics().add(ScanMetrics.Counter.FILES_KEPT, filesKept);
    }

    private void keep(Partition partition, Section section) {
        for (DataFile file : section.files()) {
            bucketCounts.add(sectionSplits.mapping(file).hasSameBuckets() ? file.totalBuckets() : 0);
        }
        int firstSplit = splits.size();
        for (Split split : sectionSplits.of(partition, section)) {
            splitsByBucket
                    .computeIfAbsent(section.bucket(), first -> new ArrayList<>())
                    .add(splits.size());
            splits.add(wrapper.wrap(partition, section, split));
        }
        kept.add(new SectionedScan.Kept(partition, section, firstSplit, splits.size()));
    }

    private boolean isInWantedBucket(Section section) {
        for (DataFile file : section.files()) {
            if (buckets == null || !sectionSplits.mapping(file).hasSameBuckets() || buckets.mightMatch(file)) {
                return true;
            }
        }
        return false;
    }
}
