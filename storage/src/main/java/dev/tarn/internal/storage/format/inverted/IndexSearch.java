package dev.tarn.internal.storage.format.inverted;

import dev.tarn.internal.storage.scan.Selection;
import dev.tarn.internal.vector.table.Condition;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.prune.TermQuery;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Finds the rows of one data file that may meet some conditions. It looks all the terms up at once, and then reads the postings worth reading. */
public final class IndexSearch {
    private static final int MOST_ALTERNATIVES = 1024;
    private static final int MOST_CONJUNCTS = 32;
    private static final long LEAST_POSTINGS_ROOM = 4 << 20;

    private final Map<Integer, IndexFile> indexes;
    private final ScanRequest request;

    /** Bounds the heap that a search takes. It is enough for eight terms that every row has. */
    private final long mostBytes;

    /** Takes the indexes of a file of so many rows, by the request's columns. */
    public IndexSearch(Map<Integer, IndexFile> indexes, long rows, ScanRequest request) {
        this.indexes = indexes;
        this.request = request;
        this.mostBytes = Math.max(LEAST_POSTINGS_ROOM, rows);
    }

    public CompletableFuture<Selection> select(Map<Condition, TermQuery> queries) {
        List<Condition> conditions = List.copyOf(queries.keySet());
        return findAll(List.copyOf(queries.values())).thenCompose(found -> {
            List<Matches> kept = Matches.worthReading(present(found), mostBytes);
            if (kept.isEmpty()) {
                return CompletableFuture.completedFuture(Selection.ALL);
            }
            Map<Condition, Boolean> exact = new HashMap<>();
            for (int i = 0; i < conditions.size(); i++) {
                Condition condition = conditions.get(i);
                found.get(i).filter(kept::contains).ifPresent(matches -> exact.put(condition, matches.exact()));
            }
            return Matches.allOf(kept, true).rows().get().thenApply(rows -> new Selection(rows, exact));
        });
    }

    /** Gives nothing if the indexes rule out no row. */
    private CompletableFuture<Optional<Matches>> find(TermQuery query) {
        if (query instanceof TermQuery.Term term && indexes.containsKey(term.column())) {
            return indexes.get(term.column()).find(term, request);
        }
        if (query instanceof TermQuery.AnyOf any && any.parts().size() <= MOST_ALTERNATIVES) {
            return findAll(any.parts())
                    .thenApply(found -> found.contains(Optional.<Matches>empty())
                            ? Optional.empty()
                            : Optional.of(Matches.anyOf(present(found))));
        }
        if (query instanceof TermQuery.AllOf all) {
            List<TermQuery> parts = all.parts().stream().distinct().toList();
            return findAll(parts.subList(0, Math.min(parts.size(), MOST_CONJUNCTS)))
                    .thenApply(found -> {
                        List<Matches> kept = Matches.worthReading(present(found), mostBytes);
                        return kept.isEmpty()
                                ? Optional.empty()
                                : Optional.of(Matches.allOf(kept, kept.size() == parts.size()));
                    });
        }
        return CompletableFuture.completedFuture(Optional.empty());
    }

    private CompletableFuture<List<Optional<Matches>>> findAll(List<TermQuery> queries) {
        List<CompletableFuture<Optional<Matches>>> started =
                queries.stream().map(this::find).toList();
        return CompletableFuture.allOf(started.toArray(CompletableFuture<?>[]::new))
                .thenApply(done -> started.stream().map(CompletableFuture::join).toList());
    }

    private static List<Matches> present(List<Optional<Matches>> found) {
        return found.stream().flatMap(Optional::stream).toList();
    }
}
