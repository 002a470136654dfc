package dev.tarn.internal.storage.format.inverted;

import static java.util.Objects.requireNonNull;

import dev.tarn.internal.storage.format.inverted.SearchPlanner.Plan;
import dev.tarn.internal.storage.scan.Selection;
import dev.tarn.internal.vector.table.Condition;
import dev.tarn.internal.vector.table.ScanRequest;
import dev.tarn.internal.vector.table.prune.TermQuery;
import dev.tarn.internal.vector.table.prune.TermQuery.Term;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.roaringbitmap.FastAggregation;
import org.roaringbitmap.RoaringBitmap;

/**
 * Finds the rows of one data file that may meet some conditions. However many terms they have, it takes two reads of each index: one of the
 * dictionary, and one of the postings that the {@link SearchPlanner} then chooses.
 */
public final class IndexSearch {
    /** Looking a term up costs about as much as testing so many rows. */
    private static final int ROWS_PER_LOOKUP = 64;

    private static final int LEAST_LOOKUPS = 256;

    private final Map<Integer, IndexFile> indexes;
    private final long rows;
    private final ScanRequest request;

    /** Takes the indexes of a file of so many rows, by the request's columns. */
    public IndexSearch(Map<Integer, IndexFile> indexes, long rows, ScanRequest request) {
        this.indexes = indexes;
        this.rows = rows;
        this.request = request;
    }

    public CompletableFuture<Selection> select(Map<Condition, TermQuery> queries) {
        Set<Term> terms = new HashSet<>();
        queries.values().forEach(query -> addAffordable(query, terms));
        return askEach(terms, (index, own) -> index.lookUp(own, request))
                .thenCompose(entries -> select(queries, entries));
    }

    /** Alternatives are of use only all together. */
    private void addAffordable(TermQuery query, Set<Term> terms) {
        if (query instanceof TermQuery.AllOf all) {
            SearchPlanner.conjuncts(all).forEach(part -> addAffordable(part, terms));
            return;
        }
        long room = Math.max(LEAST_LOOKUPS, rows / ROWS_PER_LOOKUP) - terms.size();
        List<Term> needed =
                SearchPlanner.termsOf(query).distinct().limit(room + 1).toList();
        if (needed.size() <= room) {
            terms.addAll(needed);
        }
    }

    private CompletableFuture<Selection> select(Map<Condition, TermQuery> queries, Map<Term, TermEntry> entries) {
        SearchPlanner planner = new SearchPlanner(entries, rows);
        Map<Condition, Plan> plans = new LinkedHashMap<>();
        queries.forEach((condition, query) -> planner.plan(query).ifPresent(plan -> plans.put(condition, plan)));
        List<Plan> kept = planner.worthReading(plans.values());
        if (kept.isEmpty()) {
            return CompletableFuture.completedFuture(Selection.ALL);
        }
        plans.values().retainAll(kept);
        Set<Condition> settled = new HashSet<>(plans.keySet());
        settled.removeIf(condition -> !requireNonNull(plans.get(condition)).exact());
        List<TermQuery> parts = kept.stream().map(Plan::query).toList();
        Set<Term> terms = parts.stream().flatMap(SearchPlanner::termsOf).collect(Collectors.toSet());
        return askEach(terms, (index, own) -> index.rowsOf(own, entries, request))
                .thenApply(postings ->
                        new Selection(evaluate(new TermQuery.AllOf(parts), postings), settled, plans.keySet()));
    }

    /** Changes none of the postings, since a term may occur more than once. */
    private RoaringBitmap evaluate(TermQuery query, Map<Term, RoaringBitmap> postings) {
        if (query instanceof TermQuery.AllOf all) {
            return all.parts().stream()
                    .map(part -> evaluate(part, postings))
                    .reduce((some, others) -> RoaringBitmap.and(some, others))
                    .orElseThrow();
        } else if (query instanceof TermQuery.AnyOf any) {
            return any.parts().size() == 1
                    ? evaluate(any.parts().get(0), postings)
                    : FastAggregation.or(any.parts().stream()
                            .map(part -> evaluate(part, postings))
                            .iterator());
        } else if (query instanceof TermQuery.Lacks) {
            RoaringBitmap others = RoaringBitmap.bitmapOfRange(0, rows);
            SearchPlanner.termsOf(query).forEach(term -> others.andNot(evaluate(term, postings)));
            return others;
        }
        return requireNonNull(postings.get((Term) query));
    }

    /** Asks each index about the terms of its column, all at once, and gathers the answers. */
    private <T> CompletableFuture<Map<Term, T>> askEach(
            Set<Term> terms, BiFunction<IndexFile, List<Term>, CompletableFuture<Map<Term, T>>> question) {
        CompletableFuture<Map<Term, T>> answers = CompletableFuture.completedFuture(new HashMap<>());
        for (Map.Entry<Integer, IndexFile> index : indexes.entrySet()) {
            List<Term> own = terms.stream()
                    .filter(term -> term.column() == index.getKey())
                    .toList();
            answers = answers.thenCombine(question.apply(index.getValue(), own), (all, more) -> {
                all.putAll(more);
                return all;
            });
        }
        return answers;
    }
}
