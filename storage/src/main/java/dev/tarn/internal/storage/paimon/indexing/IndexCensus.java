package dev.tarn.internal.storage.paimon.indexing;

import dev.tarn.internal.storage.io.FileFailures;
import dev.tarn.internal.storage.io.FileStore;
import dev.tarn.internal.storage.paimon.fs.LakeFileIO;
import dev.tarn.internal.storage.paimon.inverted.IndexDefinition;
import dev.tarn.internal.storage.paimon.inverted.IndexPlace;
import dev.tarn.internal.storage.paimon.table.PaimonTable;
import dev.tarn.internal.storage.paimon.table.TableDefinition;
import dev.tarn.internal.vector.data.failure.Failures;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.change.WriteContext;
import dev.tarn.internal.vector.table.lake.IndexCoverage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Tells which index files a snapshot has and lacks, from a listing of each index's directory. Its methods block. */
public final class IndexCensus {
    private static final int CHECKED_TOGETHER = 32;

    private final TableDefinition table;
    private final List<IndexDefinition.Resolved> indexes;
    private final List<IndexTarget> targets;

    /** By index, and then by name. */
    private final Map<String, Map<String, Long>> sizes = new HashMap<>();

    /** Reads nothing if there is no index. */
    public IndexCensus(PaimonTable snapshot, List<IndexDefinition.Resolved> indexes) {
        this.table = snapshot.definition();
        this.indexes = indexes;
        this.targets = indexes.isEmpty() ? List.of() : IndexTarget.of(table, indexes, snapshot.liveFiles());
        try {
            for (IndexDefinition.Resolved index : indexes) {
                Map<String, Long> found = new HashMap<>();
                table.files()
                        .store()
                        .list(IndexPlace.root(table.location()).child(index.id()), "")
                        .forEach(file -> found.put(file.name(), file.size()));
                sizes.put(index.id(), found);
            }
        } catch (IOException e) {
            throw FileFailures.reading("the indexes of table " + table.name(), e);
        }
    }

    public List<IndexCoverage> coverage() {
        return indexes.stream().map(this::coverageOf).toList();
    }

    private IndexCoverage coverageOf(IndexDefinition.Resolved index) {
        List<IndexTarget> all = targets.stream()
                .filter(target -> target.place().index().equals(index.id()))
                .toList();
        LongSummaryStatistics built =
                all.stream().filter(this::isBuilt).mapToLong(this::sizeOf).summaryStatistics();
        return new IndexCoverage(index.index(), built.getCount(), all.size(), built.getSum());
    }

    /** Returns how many data files lack any index. */
    public long unindexedFiles() {
        return missing().stream()
                .map(target -> target.place().name())
                .distinct()
                .count();
    }

    /** Counts those as missing that a search has found damaged. */
    List<IndexTarget> missing() {
        return targets.stream().filter(target -> !isBuilt(target)).toList();
    }

    /** Also opens each of the others, and adds those that fail. */
    List<IndexTarget> missingOrUnreadable(WriteContext context) {
        Map<Boolean, List<IndexTarget>> byBuilt = targets.stream().collect(Collectors.partitioningBy(this::isBuilt));
        List<IndexTarget> built = byBuilt.getOrDefault(true, List.of());
        List<IndexTarget> wanted = new ArrayList<>(byBuilt.getOrDefault(false, List.of()));
        ScanRequest uncached = new ScanRequest(List.of(), List.of(), null, Set.of(), new ScanMetrics());
        for (int from = 0; from < built.size(); from += CHECKED_TOGETHER) {
            context.checkCancelled();
            List<IndexTarget> some = built.subList(from, Math.min(built.size(), from + CHECKED_TOGETHER));
            wanted.addAll(failing(some, place -> table.readers().indexes().check(place, uncached)));
        }
        return wanted;
    }

    /** Returns those of a few that have no file, without a listing. */
    static List<IndexTarget> missingAmong(TableDefinition table, List<IndexTarget> targets) {
        LakeFileIO files = table.files();
        return failing(
                targets,
                place -> files.startRequest(
                        () -> files.store().status(place.location(), FileStore.Sought.FILE) != null));
    }

    private static List<IndexTarget> failing(
            List<IndexTarget> targets, Function<IndexPlace, CompletableFuture<Boolean>> test) {
        List<CompletableFuture<Boolean>> started =
                targets.stream().map(IndexTarget::place).map(test).toList();
        return IntStream.range(0, targets.size())
                .filter(i -> !Failures.await(started.get(i)))
                .mapToObj(targets::get)
                .toList();
    }

    private boolean isBuilt(IndexTarget target) {
        return sizeOf(target) > 0 && !table.readers().indexes().isDamaged(target.place());
    }

    private long sizeOf(IndexTarget target) {
        return sizes.getOrDefault(target.place().index(), Map.of())
                .getOrDefault(target.place().name(), 0L);
    }
}
