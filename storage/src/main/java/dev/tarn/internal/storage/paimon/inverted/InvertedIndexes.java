package dev.tarn.internal.storage.paimon.inverted;

import dev.tarn.internal.storage.format.inverted.IndexFile;
import dev.tarn.internal.storage.format.inverted.IndexSearch;
import dev.tarn.internal.storage.paimon.manifest.DataFile;
import dev.tarn.internal.storage.paimon.manifest.Partition;
import dev.tarn.internal.storage.scan.RowSelector;
import dev.tarn.internal.storage.scan.Selection;
import dev.tarn.internal.vector.table.Condition;
import dev.tarn.internal.vector.table.ScanMetrics;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.Shortcut;
import dev.tarn.internal.vector.table.prune.TermQuery;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.paimon.fs.Path;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Asks a table's inverted indexes which rows of a file may match. A file whose index fails in any way is scanned. For one scan. */
public final class InvertedIndexes {
    private final IndexFiles files;
    private final Path table;

    /** The id of the index on each of the request's columns that has one and is asked about. */
    private final Map<Integer, String> indexes = new HashMap<>();

    private final Map<Condition, TermQuery> queries = new LinkedHashMap<>();

    /** @param width the table's number of columns, from which the request's paths are numbered */
    public InvertedIndexes(
            IndexFiles files, Path table, List<IndexDefinition.Resolved> defined, int width, ScanRequest request) {
        this.files = files;
        this.table = table;
        if (defined.isEmpty() || !request.uses(Shortcut.INVERTED_INDEX)) {
            return;
        }
        Map<Integer, String> available = new HashMap<>();
        for (IndexDefinition.Resolved each : defined) {
            if (each.index().steps().isEmpty()) {
                available.put(each.index().column(), each.id());
            }
            for (int i = 0; i < request.paths().size(); i++) {
                if (each.index().covers(request.paths().get(i))) {
                    available.put(width + i, each.id());
                }
            }
        }
        for (Condition condition : request.conditions()) {
            if (condition.columns().stream().anyMatch(available::containsKey)) {
                TermQuery query = condition.terms();
                if (narrows(query, available.keySet())) {
                    queries.put(condition, query);
                    condition.columns().stream()
                            .filter(available::containsKey)
                            .forEach(column -> indexes.put(column, available.get(column)));
                }
            }
        }
    }

    private static boolean narrows(TermQuery query, Set<Integer> indexed) {
        if (query instanceof TermQuery.AllOf all) {
            return all.parts().stream().anyMatch(part -> narrows(part, indexed));
        } else if (query instanceof TermQuery.AnyOf any) {
            return any.parts().stream().allMatch(part -> narrows(part, indexed));
        } else if (query instanceof TermQuery.Lacks lacks) {
            return narrows(lacks.term(), indexed);
        }
        return query instanceof TermQuery.Term term && indexed.contains(term.column());
    }

    /** Returns null if the scan has nothing to ask of any index. */
    public @Nullable RowSelector selector(Partition partition, DataFile file) {
        return queries.isEmpty() ? null : request -> select(partition, file, request);
    }

    private CompletableFuture<Selection> select(Partition partition, DataFile file, ScanRequest request) {
        // A merge reads the keys of a file under only some of the scan's conditions.
        Map<Condition, TermQuery> asked = new LinkedHashMap<>(queries);
        asked.keySet().retainAll(request.conditions());
        if (asked.isEmpty()) {
            return CompletableFuture.completedFuture(Selection.ALL);
        }
        Map<Integer, IndexPlace> places = new HashMap<>();
        indexes.forEach((column, id) -> places.put(column, IndexPlace.of(table, id, partition.row(), file)));
        Map<Integer, IndexFile> opened = new ConcurrentHashMap<>();
        long rows = file.rowCount();
        return CompletableFuture.allOf(places.entrySet().stream()
                        .map(place -> files.open(place.getValue(), request)
                                .thenAccept(found -> found.ifPresent(index -> opened.put(place.getKey(), index))))
                        .toArray(CompletableFuture<?>[]::new))
                .thenCompose(all -> new IndexSearch(opened, rows, request).select(asked))
                .handle((selection, failure) -> {
                    if (failure != null) {
                        places.values().forEach(place -> files.noteFailure(place, failure));
                    }
                    Selection kept = failure == null ? selection : Selection.ALL;
                    count(kept.rows(), rows, failure != null || opened.size() < places.size(), request.metrics());
                    return kept;
                });
    }

    private static void count(@Nullable RoaringBitmap kept, long rows, boolean lacking, ScanMetrics metrics) {
        metrics.add(ScanMetrics.Counter.UNINDEXED_FILES, lacking ? 1 : 0);
        if (kept != null) {
            metrics.add(ScanMetrics.Counter.INDEXED_FILES, 1);
            metrics.add(ScanMetrics.Counter.INDEXED_ROWS_KEPT, kept.getLongCardinality());
            metrics.add(ScanMetrics.Counter.INDEXED_ROWS_TOTAL, rows);
        }
    }
}
