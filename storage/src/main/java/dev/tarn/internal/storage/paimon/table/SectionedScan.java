package dev.tarn.internal.storage.paimon.table;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.paimon.deletion.DeletionRange;
import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.manifest.Listing;
import dev.tarn.internal.storage.paimon.manifest.Partition;
import dev.tarn.internal.storage.paimon.manifest.Section;
import dev.tarn.internal.storage.scan.SplitScan;
import dev.tarn.internal.vector.data.batch.BatchReader;
import dev.tarn.internal.vector.data.memory.Arena;
import dev.tarn.internal.vector.table.Parts;
import dev.tarn.internal.vector.table.Scan;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A scan of a Paimon table, whose parts are its sections.
 *
 * @param bucketCount how many buckets all its files were hashed to by the function that the table has today, or else 0
 */
record SectionedScan(
        SplitScan whole,
        Listing listing,
        List<Kept> sections,
        int bucketCount,
        Map<Integer, List<Integer>> splitsByBucket)
        implements Scan, Parts {
    /** A section, and the numbers of its splits. */
    record Kept(Partition partition, Section section, int firstSplit, int endSplit) {
        IntStream splits() {
            return IntStream.range(firstSplit, endSplit);
        }
    }

    @Override
    public int parallelism() {
        return whole.parallelism();
    }

    @Override
    public BatchReader newReader(Arena arena) {
        return whole.newReader(arena);
    }

    @Override
    public Scan fetch(long[] rowIds, List<Integer> columns) {
        return whole.fetch(rowIds, columns);
    }

    @Override
    public Optional<Buckets> buckets() {
        if (bucketCount == 0) {
            return Optional.empty();
        }
        Collection<Long> rows = sections.stream()
                .collect(Collectors.groupingBy(
                        kept -> kept.section().bucket(),
                        Collectors.summingLong(
                                kept -> whole.firstRowId(kept.endSplit()) - whole.firstRowId(kept.firstSplit()))))
                .values();
        return Optional.of(new Buckets(
                bucketCount, rows.stream().mapToLong(Long::longValue).sum(), Collections.max(rows)));
    }

    @Override
    public Scan ofBucket(int bucket) {
        return bucketCount == 0
                ? Scan.super.ofBucket(bucket)
                : whole.only(splitsByBucket.getOrDefault(bucket, List.of()));
    }

    @Override
    public Optional<Parts> parts() {
        return Optional.of(this);
    }

    @Override
    public int count() {
        return sections.size();
    }

    /** A file's rows depend on its place among those it merges with, and a compaction may raise its level without renaming it. */
    @Override
    public Object version(int part) {
        Kept kept = sections.get(part);
        List<Object> files = new ArrayList<>(List.of(kept.section().needsMerge()));
        for (DataFile file : kept.section().files()) {
            DeletionRange deleted = listing.deletionsOf(kept.partition(), file);
            files.add(List.of(
                    file.source().identity(),
                    file.level(),
                    deleted == null ? List.of() : List.of(deleted.indexFile().identity(), deleted.offset())));
        }
        return files;
    }

    @Override
    public int taskCount(int part) {
        return sections.get(part).splits().map(whole::taskCount).sum();
    }

    @Override
    public Function<Arena, Parts.Reader> readersOf(List<Integer> parts) {
        Map<Integer, Integer> partBySplit = new LinkedHashMap<>();
        parts.forEach(part -> sections.get(part).splits().forEach(split -> partBySplit.put(split, part)));
        SplitScan some = whole.only(List.copyOf(partBySplit.keySet()));
        return arena -> some.newTaskReader(split -> requireNonNull(partBySplit.get(split)), arena);
    }
}
